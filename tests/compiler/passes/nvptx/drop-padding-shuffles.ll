; REQUIRES: cuda
; RUN: falx-codegen %s --pass=drop-padding-shuffles --target=sm_80 | FileCheck %s

; CHECK: %word = call
; CHECK-NEXT: store
; CHECK-NEXT: %orders_the_store = call

define void @kernel(ptr %arguments, i32 %value) {
  %word = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %value, i32 0, i32 31)
  %padding = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 undef, i32 0, i32 31)
  store i32 %word, ptr %arguments
  %orders_the_store = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 undef, i32 0, i32 31)
  ret void
}
