; RUN: falx-codegen %s --pass=lower-address-space-queries --target=spirv64 | FileCheck %s

; 0 is global memory, 1 local and 2 private.
; CHECK: [[UNLESS_PRIVATE:%.*]] = select i1 %{{.*}}, i32 1, i32 0
; CHECK: [[IS_PRIVATE:%.*]] = icmp ult i64 %{{.*}}, 4
; CHECK-NEXT: [[SPACE:%.*]] = select i1 [[IS_PRIVATE]], i32 2, i32 [[UNLESS_PRIVATE]]
; CHECK-NEXT: store i32 [[SPACE]]

define spir_kernel void @kernel(ptr %arguments, ptr addrspace(3) %local) {
  %variable = alloca i32
  %pointer = load ptr, ptr %arguments
  %space = call i32 @__falx_address_space_of(ptr %pointer)
  store i32 %space, ptr %variable
  ret void
}
declare i32 @__falx_address_space_of(ptr)
