; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=split-into-scalars --target=x86-64-v3 | FileCheck %s

; CHECK-NOT: <2 x float>
; CHECK-COUNT-2: fadd float
; CHECK-NOT: <2 x float>

define void @kernel(ptr %arguments) {
  %pair = load <2 x float>, ptr %arguments
  %sum = fadd <2 x float> %pair, %pair
  store <2 x float> %sum, ptr %arguments
  ret void
}
