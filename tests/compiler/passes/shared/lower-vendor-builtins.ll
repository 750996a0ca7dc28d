; REQUIRES: cuda
; RUN: falx-codegen %s --pass=lower-vendor-builtins --target=sm_80 | FileCheck %s

; CHECK: [[RESULT:%[0-9]+]] = call <2 x half> @llvm.nvvm.ff2f16x2.rn(float %x, float %x)
; CHECK: bitcast <2 x half> [[RESULT]] to i32

define void @kernel(ptr %arguments) {
  %x = load float, ptr %arguments
  %bits = call i32 @__nvvm_ff2f16x2_rn(float %x, float %x)
  store i32 %bits, ptr %arguments
  ret void
}

declare i32 @__nvvm_ff2f16x2_rn(float, float)
