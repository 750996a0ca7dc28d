; RUN: falx-codegen %s --pass=drop-hints --target=spirv64 | FileCheck %s

; What was frozen must not be poison without the freeze.
; CHECK: %sum = add i32 %x, 1
; CHECK-NEXT: store i32 %sum

define void @kernel(ptr %arguments, i32 %x, i1 %holds) {
  %sum = add nsw i32 %x, 1
  %frozen = freeze i32 %sum
  call void @llvm.assume(i1 %holds)
  store i32 %frozen, ptr %arguments
  ret void
}
