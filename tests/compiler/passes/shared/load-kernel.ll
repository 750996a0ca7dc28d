; RUN: falx-codegen %s --pass=load-kernel --target=spirv64 | FileCheck %s

; The entry calls the kernel on the functor, which follows the launch_block. Nothing else is linked.
; CHECK: define spir_kernel void @falx_kernel(
; CHECK-NEXT: [[FUNCTOR:%.*]] = getelementptr inbounds i8, ptr %0, i64 {{[1-9][0-9]+}}
; CHECK-NEXT: call void @kernel(ptr [[FUNCTOR]])
; CHECK-NOT: @unused
; CHECK: define void @kernel(
; CHECK-NEXT: store i32 7
; CHECK-NOT: @unused

define void @kernel(ptr %functor) {
  store i32 7, ptr %functor
  ret void
}

define void @unused() {
  ret void
}
