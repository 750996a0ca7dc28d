; RUN: falx-codegen %s --pass=link-builtins | FileCheck %s
; RUN: falx-codegen %s --pass=link-builtins --target=spirv64 | FileCheck --check-prefix=SPIRV %s
; RUN: %if cuda %{ falx-codegen %s --pass=link-builtins --target=sm_80 | FileCheck --check-prefix=NVIDIA %s %}
; RUN: %if amd %{ falx-codegen %s --pass=link-builtins --target=gfx90a | FileCheck --check-prefix=AMD %s %}

; CHECK: define {{.*}}@__falx_local_id(
; CHECK: call {{.*}}@__falx_cpu_local_x()
; SPIRV: call {{.*}}__spirv_BuiltInLocalInvocationId
; NVIDIA: call {{.*}}@llvm.nvvm.read.ptx.sreg.tid.x()
; AMD: call {{.*}}@llvm.amdgcn.workitem.id.x()

define void @kernel(ptr %arguments) {
  %id = call i32 @__falx_local_id(i32 0)
  ret void
}
declare i32 @__falx_local_id(i32)
