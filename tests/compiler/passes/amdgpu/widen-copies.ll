; REQUIRES: amd
; RUN: falx-codegen %s --pass=widen-copies --target=gfx90a | FileCheck %s

; A variable that is only copied ends up in registers.
; CHECK-NOT: alloca
; CHECK: [[VALUE:%.*]] = load <4 x i32>, ptr
; CHECK: store <4 x i32> [[VALUE]], ptr
target triple = "amdgcn-amd-amdhsa"

define void @kernel(ptr %arguments, ptr %to, ptr %from) {
  %kept = alloca [4 x float], align 16, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) align 16 %kept, ptr align 16 %from, i64 16, i1 false)
  call void @llvm.memcpy(ptr align 16 %to, ptr addrspace(5) align 16 %kept, i64 16, i1 false)
  ret void
}
