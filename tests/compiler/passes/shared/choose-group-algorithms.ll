; RUN: falx-codegen %s --pass=choose-group-algorithms | FileCheck %s
; RUN: falx-codegen %s --pass=choose-group-algorithms --target=spirv64 | FileCheck --check-prefix=GPU %s

; CHECK: store i1 true
; GPU: store i1 false

define void @kernel(ptr %arguments) {
  %by_loops = call i1 @__falx_group_is_one_thread()
  store i1 %by_loops, ptr %arguments
  ret void
}
declare i1 @__falx_group_is_one_thread()
