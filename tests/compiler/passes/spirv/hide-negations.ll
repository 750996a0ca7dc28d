; RUN: falx-codegen %s --pass=hide-negations --target=spirv64+cpu+lanes | FileCheck --implicit-check-not=fneg %s

; CHECK: [[ZERO:%[0-9]+]] = load i32
; CHECK: [[SIGN:%[0-9]+]] = xor i32 [[ZERO]], -2147483648
; CHECK: [[MINUS_ONE:%[0-9]+]] = bitcast i32 %{{[0-9]+}} to float
; CHECK: xor i32 %{{[0-9]+}}, [[SIGN]]
; CHECK: fmul float %x, [[MINUS_ONE]]

define spir_kernel void @kernel(ptr %arguments, ptr addrspace(3) %local) {
  %x = load float, ptr addrspace(3) %local
  %negated = fneg float %x
  %scaled = fmul float %x, -1.0
  call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 784)
  %sum = fadd float %negated, %scaled
  store float %sum, ptr addrspace(3) %local
  ret void
}

declare void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)
