; REQUIRES: amd
; RUN: falx-codegen %s --pass=use-swizzles --target=gfx90a --group-size=16,8 | FileCheck %s
; RUN: falx-codegen %s --pass=use-swizzles --target=gfx90a | not grep 'call.*swizzle'

; Only the first source differs from every lane in the same bits, and within 32 lanes.
; CHECK: call i32 @llvm.amdgcn.ds.swizzle(i32 %value, i32 4127)
; CHECK-NOT: call{{.*}}swizzle
; CHECK: ret void
target triple = "amdgcn-amd-amdhsa"

define void @kernel(ptr %arguments, i32 %value) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %row = shl i32 %y, 4
  %item = or i32 %row, %x
  %own = shl i32 %item, 2
  %near = xor i32 %own, 16
  %a = call i32 @llvm.amdgcn.ds.bpermute(i32 %near, i32 %value)
  %far = xor i32 %own, 128
  %b = call i32 @llvm.amdgcn.ds.bpermute(i32 %far, i32 %a)
  %next = add i32 %own, 4
  %c = call i32 @llvm.amdgcn.ds.bpermute(i32 %next, i32 %b)
  %first_row = shl i32 %x, 2
  %d = call i32 @llvm.amdgcn.ds.bpermute(i32 %first_row, i32 %c)
  %unknown = xor i32 %own, %value
  %e = call i32 @llvm.amdgcn.ds.bpermute(i32 %unknown, i32 %d)
  store i32 %e, ptr %arguments
  ret void
}
