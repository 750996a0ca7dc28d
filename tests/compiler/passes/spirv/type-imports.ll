; RUN: falx-codegen %s --pass=type-imports --target=spirv64 | FileCheck %s
; RUN: falx-codegen %s --pass=type-imports --target=spirv64+cpu | grep 'declare .* @scale(ptr, ptr)'

; CHECK: call void @scale(ptr addrspace(1) %{{.*}}, ptr addrspace(3) %{{.*}})

define void @kernel(ptr addrspace(4) %data, ptr addrspace(3) %local) {
  %tile = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  call void @scale(ptr addrspace(4) %data, ptr addrspace(4) %tile)
  ret void
}
declare !falx.import !{} void @scale(ptr addrspace(4), ptr addrspace(4))
