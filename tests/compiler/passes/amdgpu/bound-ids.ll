; REQUIRES: amd
; RUN: falx-codegen %s --pass=bound-ids --target=gfx90a --group-size=256 --group-count=10 | FileCheck %s

; CHECK: call range(i32 0, 256) i32 @llvm.amdgcn.workitem.id.x()
; CHECK: call range(i32 0, 10) i32 @llvm.amdgcn.workgroup.id.x()
; CHECK: store i32 0, ptr %arguments
target triple = "amdgcn-amd-amdhsa"

define void @kernel(ptr %arguments) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  store i32 %y, ptr %arguments
  ret void
}
