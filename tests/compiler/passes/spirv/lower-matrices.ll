; RUN: falx-codegen %s --pass=lower-matrices --target=spirv64 | FileCheck %s --check-prefix=GPU
; GPU-COUNT-6: call i32 @__falx_shuffle(
; GPU: !"llvm.loop.unroll.disable"

; Two sub-groups each take 1024 bytes.
; RUN: falx-codegen %s --pass=lower-matrices --target=spirv64+cpu+256k --group-size=64 \
; RUN:   | FileCheck %s --implicit-check-not=shuffle
; CHECK: addrspace(3) global [2048 x i8]
; CHECK: call void @__falx_sub_group_barrier()
; CHECK: call void @__falx_sub_group_barrier()
; CHECK-COUNT-8: call float @llvm.fma.f32(

; These sub-groups are too wide for the matrix engines.
; RUN: falx-codegen %s --pass=lower-matrices --target=spirv64+lanes+dpas16 | FileCheck %s --check-prefix=GPU

define void @kernel(ptr %arguments) {
  %a = alloca [256 x half], align 64
  %c = alloca [256 x float], align 64
  call void @__falx_matrix_multiply(i32 u0x03021010, ptr %c, i32 u0x01001010, ptr %a, i32 u0x01011010, ptr %a, i32 u0x03021010, ptr %c)
  ret void
}

declare void @__falx_matrix_multiply(i32, ptr, i32, ptr, i32, ptr, i32, ptr)
