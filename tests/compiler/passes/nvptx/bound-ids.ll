; REQUIRES: cuda
; RUN: falx-codegen %s --pass=bound-ids --target=sm_80 --group-size=256 --group-count=10 | FileCheck %s

; CHECK: call range(i32 0, 256) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
; CHECK: call range(i32 0, 10) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
; CHECK: store i32 0, ptr %arguments

define void @kernel(ptr %arguments) {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %group = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  store i32 %y, ptr %arguments
  ret void
}
