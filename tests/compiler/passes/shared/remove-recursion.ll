; RUN: falx-codegen %s --pass=remove-recursion | FileCheck %s
; RUN: sed 's/^  ; variable/  %%array = alloca i32, i32 %%n/' %s > %t.ll
; RUN: not falx-codegen %t.ll --pass=remove-recursion 2>&1 | FileCheck --check-prefix=VARIABLE %s

; A call keeps %n and the way back.
; CHECK: @falx.stack = internal global [32768 x i8] poison, {{.*}}!falx.private
; CHECK: overflows in 'factorial', which takes 8 for a call
; CHECK: define void @kernel(
; CHECK-NOT: @factorial
; CHECK: icmp ugt i32 {{.*}}, 32760
; CHECK-NOT: @factorial
; VARIABLE: 'factorial' is recursive, and has a variable-length array

define void @kernel(ptr %place) {
  %n = load i32, ptr %place
  %result = call i32 @factorial(i32 %n)
  store i32 %result, ptr %place
  ret void
}

define i32 @factorial(i32 %n) {
  ; variable
  %ends = icmp eq i32 %n, 0
  br i1 %ends, label %end, label %more
more:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul i32 %rest, %n
  ret i32 %product
end:
  ret i32 1
}
