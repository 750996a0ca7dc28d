; RUN: falx-codegen %s --pass=expand-class-tests --target=spirv64 | FileCheck %s

; 512 is the class of positive infinity, whose bits are 0x7f800000.
; CHECK: [[BITS:%.*]] = bitcast float %x to i32
; CHECK-NEXT: [[OFFSET:%.*]] = sub i32 [[BITS]], 2139095040
; CHECK-NEXT: icmp ult i32 [[OFFSET]], 1

define void @kernel(ptr %arguments, float %x) {
  %is_infinite = call i1 @llvm.is.fpclass.f32(float %x, i32 512)
  ret void
}
