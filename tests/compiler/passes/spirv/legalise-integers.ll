; RUN: falx-codegen %s --pass=legalise-integers --target=spirv64 | FileCheck %s

; CHECK-LABEL: define
; CHECK-NOT: i128
; CHECK-COUNT-2: load i64
; CHECK-COUNT-2: xor i64
; CHECK-COUNT-2: store i64
; An integer of 24 bits is loaded as 16 and 8.
; CHECK: load i16
; CHECK: load i8
; CHECK-NOT: i24

define void @kernel(ptr %arguments) {
  %wide = load i128, ptr %arguments
  %flipped = xor i128 %wide, -1
  store i128 %flipped, ptr %arguments
  %narrow = load i24, ptr %arguments
  ret void
}
