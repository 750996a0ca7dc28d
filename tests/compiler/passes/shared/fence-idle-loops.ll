; RUN: falx-codegen %s --pass=fence-idle-loops --target=generic | FileCheck %s

; The first loop steps on only when its load says so. The second follows a list, and the third polls atomically.
; CHECK: {{^}}latch:
; CHECK: icmp eq i64 %k, %next
; CHECK: call void @__falx_fence(i32 1, i32 3)
; CHECK: {{^}}follow:
; CHECK-NOT: __falx_fence
; CHECK: ret void

define void @kernel(ptr %arguments) {
entry:
  br label %poll
poll:
  %k = phi i64 [ 9, %entry ], [ %next, %latch ]
  %place = getelementptr i32, ptr %arguments, i64 %k
  %start = load i32, ptr %place
  %is_set = icmp sge i32 %start, 0
  br i1 %is_set, label %step, label %latch
step:
  %lower = sub i64 %k, 1
  br label %latch
latch:
  %next = phi i64 [ %k, %poll ], [ %lower, %step ]
  %more = icmp sge i64 %next, 0
  br i1 %more, label %poll, label %follow
follow:
  %node = phi ptr [ %arguments, %latch ], [ %after, %follow ]
  %after = load ptr, ptr %node
  %is_last = icmp eq ptr %after, null
  br i1 %is_last, label %spin, label %follow
spin:
  %flag = load atomic i32, ptr %arguments monotonic, align 4
  %is_unset = icmp eq i32 %flag, 0
  br i1 %is_unset, label %spin, label %done
done:
  ret void
}
