; REQUIRES: cuda
; DEFINE: %{pass} = falx-codegen %s --pass=unroll-small-launches --target=sm_80 --group-size=128
; RUN: %{pass} --group-count=100 | FileCheck %s
; RUN: %{pass} --group-count=10000 | not grep unroll.count

; Of 40 iterations, 16 copies would leave 8 to run alone.
; CHECK: !"llvm.loop.unroll.count", i32 8}
define void @kernel(ptr %arguments) {
entry:
  %row = load ptr addrspace(1), ptr %arguments
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %total, %loop ]
  %place = getelementptr float, ptr addrspace(1) %row, i64 %index
  %element = load float, ptr addrspace(1) %place
  %total = fadd float %sum, %element
  %next = add nuw i64 %index, 1
  %more = icmp ult i64 %next, 40
  br i1 %more, label %loop, label %end
end:
  store float %total, ptr addrspace(1) %row
  ret void
}
