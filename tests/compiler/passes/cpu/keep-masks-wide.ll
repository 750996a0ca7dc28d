; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=keep-masks-wide --target=x86-64-v3 | FileCheck %s
; RUN: falx-codegen %s --pass=keep-masks-wide --target=x86-64-v4 | not grep sext

; CHECK: [[WIDE:%.*]] = sext <8 x i1> %mask to <8 x i32>
; CHECK: {{^}}later:
; CHECK-NEXT: [[MASK:%.*]] = icmp slt <8 x i32> [[WIDE]], zeroinitializer
; CHECK-NEXT: select <8 x i1> [[MASK]]

define void @kernel(ptr %arguments) {
  %x = load <8 x float>, ptr %arguments
  %mask = fcmp ogt <8 x float> %x, zeroinitializer
  br label %later
later:
  %chosen = select <8 x i1> %mask, <8 x float> %x, <8 x float> zeroinitializer
  ret void
}
