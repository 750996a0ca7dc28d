; RUN: falx-codegen %s --pass=finalise --target=spirv64 | FileCheck %s
; RUN: sed 's/store i32 undef/store i128 undef/' %s > %t.ll
; RUN: not falx-codegen %t.ll --pass=finalise --target=spirv64 2>&1 | grep 'a value of the type i128, which OpenCL devices do not have'

; CHECK: alloca [2 x i32], align 4
; CHECK-NEXT: store i32 0, ptr %{{[0-9]+}}, align 4
; CHECK: zext i8 %{{.*}} to i64

define void @kernel(ptr %arguments) {
  %variable = alloca {float, float}, align 4
  store i32 undef, ptr %variable, align 16
  %byte = load i8, ptr %arguments
  %word = zext i8 %byte to i32
  %wide = zext i32 %word to i64
  ret void
}
