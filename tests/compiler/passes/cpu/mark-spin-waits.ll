; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=mark-spin-waits --target=x86-64-v3 | FileCheck %s

; The first loop polls. The second draws from a counter, which ends it by itself.
; CHECK: {{^}}poll:
; CHECK: call void @__falx_cpu_wait(
; CHECK: {{^}}draw:
; CHECK-NOT: call void @__falx_cpu_wait(
; CHECK: ret void

define void @kernel(ptr %arguments) {
entry:
  br label %poll
poll:
  %flag = load atomic i32, ptr %arguments acquire, align 4
  %is_unset = icmp eq i32 %flag, 0
  br i1 %is_unset, label %poll, label %draw
draw:
  %ticket = atomicrmw add ptr %arguments, i32 1 monotonic
  %more = icmp ult i32 %ticket, 100
  br i1 %more, label %draw, label %done
done:
  ret void
}
