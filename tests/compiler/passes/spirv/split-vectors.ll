; RUN: falx-codegen %s --pass=split-vectors --target=spirv64 | FileCheck %s

; CHECK-NOT: <2 x float>
; CHECK-COUNT-2: load float
; CHECK-NOT: <2 x float>
; CHECK: store i64

define void @kernel(ptr %arguments) {
  %pair = load <2 x float>, ptr %arguments
  %bits = bitcast <2 x float> %pair to i64
  store i64 %bits, ptr %arguments
  ret void
}
