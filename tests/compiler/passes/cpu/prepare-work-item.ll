; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=prepare-work-item --target=x86-64-v3 | FileCheck %s

; CHECK: define void @kernel(ptr noalias %arguments)
; CHECK: declare void @__falx_cpu_item_loop(i64) [[MARKER:#[0-9]+]]
; CHECK: attributes [[MARKER]] = { nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

define void @kernel(ptr %arguments) {
  call void @__falx_cpu_item_loop(i64 0)
  ret void
}
declare void @__falx_cpu_item_loop(i64)
