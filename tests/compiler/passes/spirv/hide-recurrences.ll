; RUN: falx-codegen %s --pass=hide-recurrences --target=spirv64+cpu+lanes | FileCheck %s

; CHECK: %scaled = fmul float %x, %x
; CHECK-NEXT: @llvm.fma.f32(float %scaled, float 1.000000e+00, float %sum)
; CHECK-NEXT: @llvm.fma.f32(float %product, float %x, float -0.000000e+00)
; CHECK: @llvm.fma.f32(float %x, float -1.000000e+00, float %rest)
; CHECK: %total = fadd

define spir_kernel void @kernel(ptr %arguments, ptr addrspace(3) %local) {
start:
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %next, %loop ]
  %sum = phi float [ 0.0, %start ], [ %new_sum, %loop ]
  %product = phi float [ 1.0, %start ], [ %new_product, %loop ]
  %address = getelementptr float, ptr %arguments, i64 %i
  %x = load float, ptr %address
  %scaled = fmul float %x, %x
  %new_sum = fadd float %sum, %scaled
  %new_product = fmul float %product, %x
  %rest = load float, ptr addrspace(3) %local
  %new_rest = fsub float %rest, %x
  store float %new_rest, ptr addrspace(3) %local
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %end
end:
  %total = fadd float %new_sum, %new_product
  store float %total, ptr addrspace(3) %local
  ret void
}
