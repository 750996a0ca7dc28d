; RUN: falx-codegen %s --pass=expand-integer-operations --target=spirv64 | FileCheck %s

; CHECK: [[IS_LESS:%.*]] = icmp slt i32 %a, %b
; CHECK-NEXT: select i1 [[IS_LESS]], i32 %a, i32 %b
; CHECK-NEXT: call i32 @{{.*}}__spirv_ocl_popcount
; CHECK-NOT: udiv i128
; CHECK-NOT: uitofp i128
; CHECK: uitofp i64

define void @kernel(ptr %arguments, i32 %a, i32 %b, i128 %wide, i128 %divisor) {
  %least = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %count = call i32 @llvm.ctpop.i32(i32 %a)
  %quotient = udiv i128 %wide, %divisor
  %real = uitofp i128 %quotient to float
  ret void
}
