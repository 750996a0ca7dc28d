; RUN: falx-codegen %s --pass=bind-parameters | FileCheck %s
; RUN: not falx-codegen %s --pass=bind-parameters --target=spirv64 2>&1 | FileCheck --check-prefix=TYPE %s

; CHECK: store i64 %y, ptr %arguments
; TYPE: this pass needs a kernel of the type 'void (ptr, ptr addrspace(3))', and @item has 'i32 (ptr,

define i32 @item(ptr %arguments, ptr %local, ptr %frames, ptr %outbox, ptr %inbox, i64 %group_x, i64 %group_y,
                 i64 %group_z, i64 %x, i64 %y, i64 %z, i64 %linear, i32 %state) {
  %block = call ptr @__falx_arguments()
  %row = call i64 @__falx_cpu_local_y()
  store i64 %row, ptr %block
  ret i32 0
}
declare ptr @__falx_arguments()
declare i64 @__falx_cpu_local_y()
