; RUN: falx-codegen %s --pass=link-range-loop --target=spirv64 | FileCheck %s

; CHECK: define {{.*}}void @__falx_for_each_item(

define void @kernel(ptr %arguments) {
  call void @__falx_for_each_item(i32 1, ptr null, ptr %arguments)
  ret void
}
declare void @__falx_for_each_item(i32, ptr, ptr)
