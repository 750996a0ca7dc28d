; RUN: falx-codegen %s --pass=choose-sub-groups --target=spirv64+lanes | FileCheck %s
; RUN: falx-codegen %s --pass=choose-sub-groups --target=spirv64 | not grep intel_reqd_sub_group_size

; CHECK: define {{.*}} !intel_reqd_sub_group_size [[SIZE:![0-9]+]]
; CHECK: [[SIZE]] = !{i32 32}

define spir_kernel void @kernel(ptr %arguments, ptr addrspace(3) %local) {
  %moved = call i32 @__falx_shuffle(i32 1, i32 0)
  ret void
}
declare i32 @__falx_shuffle(i32, i32)
