; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=mark-parallel-loops --target=x86-64-v3 | FileCheck %s

; CHECK-NOT: call void @__falx_cpu_item_loop
; CHECK: store i32 1, ptr %place, align 4, !llvm.access.group [[GROUP:![0-9]+]]
; CHECK: !{!"llvm.loop.parallel_accesses", [[GROUP]]}

define void @kernel(ptr %arguments) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  call void @__falx_cpu_item_loop(i64 %i)
  %place = getelementptr i32, ptr %arguments, i64 %i
  store i32 1, ptr %place
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}
declare void @__falx_cpu_item_loop(i64)
