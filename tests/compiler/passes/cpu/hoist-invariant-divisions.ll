; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=hoist-invariant-divisions --target=x86-64-v3 | FileCheck %s

; CHECK: [[DIVISOR:%.*]] = select i1 %{{.*}}, i32 1, i32
; CHECK-NEXT: %quotient = udiv i32 %{{.*}}, [[DIVISOR]]
; CHECK-NEXT: br label %loop

define void @kernel(ptr %arguments, i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %wanted = load volatile i1, ptr %arguments
  br i1 %wanted, label %divide, label %done
divide:
  %quotient = udiv i32 %a, %b
  store i32 %quotient, ptr %arguments
  br label %loop
done:
  ret void
}
