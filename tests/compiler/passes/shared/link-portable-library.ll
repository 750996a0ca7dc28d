; RUN: falx-codegen %s --pass=link-portable-library --target=spirv64 | FileCheck %s

; CHECK: define {{.*}}@__falx_print(
; CHECK-NOT: call {{.*}}@__falx_extras
; CHECK: call ptr @__falx_arguments()
; CHECK-NOT: call {{.*}}@__falx_extras

define void @kernel(ptr %arguments) {
  %count = call i32 @__falx_print(ptr %arguments, ptr null, i32 0, i1 false)
  ret void
}
declare i32 @__falx_print(ptr, ptr, i32, i1)
