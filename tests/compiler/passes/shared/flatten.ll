; RUN: falx-codegen %s --pass=flatten | FileCheck %s
; RUN: sed 's/^  ; recursion/  call void @wait()/' %s > %t.ll
; RUN: not falx-codegen %t.ll --pass=flatten 2>&1 | FileCheck --check-prefix=RECURSIVE %s

; Only what reaches a builtin must be inlined.
; CHECK: define void @kernel(ptr %arguments) [[CONVERGENT:#[0-9]+]]
; CHECK-NEXT: call void @__falx_group_barrier()
; CHECK-NEXT: call void @plain(
; CHECK-NOT: @wait
; CHECK: attributes [[CONVERGENT]] = { convergent }
; RECURSIVE: 'wait' is recursive, which devices do not allow

define void @kernel(ptr %arguments) {
  call void @wait()
  call void @plain(ptr %arguments)
  ret void
}

define void @wait() {
  call void @__falx_group_barrier()
  ; recursion
  ret void
}

define void @plain(ptr %place) {
  store i32 1, ptr %place
  ret void
}
declare void @__falx_group_barrier()
