; RUN: falx-codegen %s --pass=promote-halves --target=spirv64 | FileCheck %s

; CHECK: bitcast half %x to i16
; CHECK-NOT: fdiv half
; CHECK: fdiv float
; CHECK: [[RESULT:%.*]] = bitcast i16 %{{.*}} to half
; CHECK-NEXT: store half [[RESULT]]

define void @kernel(ptr %arguments) {
  %x = load half, ptr %arguments
  %quotient = fdiv half 1.0, %x
  store half %quotient, ptr %arguments
  ret void
}
