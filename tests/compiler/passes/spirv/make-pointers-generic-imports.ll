; RUN: falx-codegen %s --pass=make-pointers-generic --target=spirv64 | FileCheck %s
; RUN: falx-codegen %s --pass=make-pointers-generic --target=spirv64+cpu | grep 'declare .* @scale(ptr, ptr)'

; CHECK: call void @scale(ptr addrspace(1) %{{.*}}, ptr addrspace(3) %{{.*}})

define spir_kernel void @kernel(ptr byval([8 x i8]) %arguments, ptr addrspace(3) %local) {
  %address = load i64, ptr %arguments
  %data = inttoptr i64 %address to ptr
  %tile = addrspacecast ptr addrspace(3) %local to ptr
  call void @scale(ptr %data, ptr %tile)
  ret void
}
declare !falx.import !{} void @scale(ptr, ptr)
