; RUN: falx-codegen %s --pass=expand-memory-operations --target=spirv64 | FileCheck %s

; A short copy goes by its widest unit with no loop. A fill of unknown length is a loop.
; CHECK-COUNT-2: load i64
; CHECK-COUNT-2: store i64
; CHECK: phi i64
; CHECK: store i8 0
; CHECK-NOT: call void

define void @kernel(ptr %arguments, ptr %to, i64 %bytes) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %arguments, i64 16, i1 false)
  call void @llvm.memset.p0.i64(ptr %to, i8 0, i64 %bytes, i1 false)
  ret void
}
