; RUN: falx-codegen %s --pass=bound-ids --target=spirv64 --group-size=64 | FileCheck %s

; CHECK: %x = call range(i64 0, 64) i64
; CHECK: %group = call range(i64 0, 2147483647) i64
; CHECK: store i64 0, ptr %arguments

define spir_kernel void @kernel(ptr %arguments, ptr addrspace(3) %local) {
  %x = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %group = call i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %y = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 1)
  store i64 %y, ptr %arguments
  ret void
}
declare i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32)
declare i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32)
