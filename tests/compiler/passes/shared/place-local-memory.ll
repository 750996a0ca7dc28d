; RUN: falx-codegen %s --pass=place-local-memory | FileCheck %s
; RUN: falx-codegen %s --pass=place-local-memory --target=spirv64 | FileCheck --check-prefix=GPU %s

; On the CPU the accessors' block follows the static one, at the next multiple of 256.
; CHECK: [[TILE:%.*]] = getelementptr inbounds i8, ptr %{{.*}}, i64 0
; CHECK: [[ACCESSORS:%.*]] = getelementptr inbounds i8, ptr %{{.*}}, i64 512
; CHECK: store ptr [[TILE]], ptr [[ACCESSORS]]
; GPU: @__falx_local = external addrspace(3) global [300 x i8], align 4
; GPU: store ptr addrspacecast (ptr addrspace(3) @__falx_local to ptr), ptr addrspacecast (ptr addrspace(3) @__falx_local_accessors

define void @kernel(ptr %arguments) {
  %tile = call ptr @__falx_static_local_memory(i64 300, i64 4)
  %accessors = call ptr @__falx_local_memory()
  store ptr %tile, ptr %accessors
  ret void
}
declare ptr @__falx_static_local_memory(i64, i64)
declare ptr @__falx_local_memory()
