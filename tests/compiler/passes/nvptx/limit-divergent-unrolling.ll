; REQUIRES: cuda
; RUN: falx-codegen %s --pass=limit-divergent-unrolling --target=sm_80 | FileCheck %s

; CHECK: br i1 %more, label %loop, label %done, !llvm.loop
; CHECK: !{!"llvm.loop.unroll.count", i32 2}

define void @kernel(ptr %arguments, ptr addrspace(1) %lengths) {
entry:
  %length = load i32, ptr addrspace(1) %lengths
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  store volatile i32 %i, ptr %arguments
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %length
  br i1 %more, label %loop, label %done
done:
  ret void
}
