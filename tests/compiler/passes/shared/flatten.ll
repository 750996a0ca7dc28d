; RUN: falx-codegen %s --pass=flatten | FileCheck %s
; RUN: sed 's/^  ; recursion/  call void @wait()/' %s > %t.ll
; RUN: falx-codegen %t.ll --pass=flatten | FileCheck --check-prefix=RECURSIVE %s

; Only what reaches a builtin must be inlined.
; CHECK: define void @kernel(ptr %arguments) [[CONVERGENT:#[0-9]+]]
; CHECK-NEXT: call void @__falx_group_barrier()
; CHECK-NEXT: call void @plain(
; CHECK-NOT: @wait
; CHECK: attributes [[CONVERGENT]] = { convergent }

; Recursion is left to remove-recursion.
; RECURSIVE: define void @kernel(
; RECURSIVE-NEXT: call void @wait()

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
