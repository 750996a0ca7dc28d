; REQUIRES: amd
; RUN: falx-codegen %s --pass=yield-in-waits --target=gfx1100 | FileCheck --implicit-check-not=__falx_ballot %s
; RUN: falx-codegen %s --pass=yield-in-waits --target=gfx90a | FileCheck --check-prefix=HALVES %s

; The release is inside the loop of rounds, and the collective after it.
; CHECK: {{^}}held:
; CHECK-NEXT: store atomic i32 0
; CHECK-NEXT: br label %[[DETOUR:.*]]
; CHECK: {{^}}round.end:
; CHECK: call void @__falx_lane_order
; CHECK-NEXT: br i1 %{{.*}}, label %round.next, label %rounds.exit
; CHECK: {{^}}[[DETOUR]]:
; CHECK-NEXT: br label %round.end

; In a wave of two sub-groups, a second loop lets one of them pass the collective while the other waits.
; HALVES: {{^}}round.next:
; HALVES-NEXT: [[LANES:%.*]] = call i64 @__falx_ballot(i1 zeroext true)
; HALVES-NEXT: icmp eq i64 [[LANES]],
; HALVES: {{^}}round.end{{[0-9]+}}:

define void @kernel(ptr %lock) {
entry:
  br label %take
take:
  %old = atomicrmw xchg ptr %lock, i32 1 acquire
  %is_free = icmp eq i32 %old, 0
  br i1 %is_free, label %held, label %take
held:
  store atomic i32 0, ptr %lock release, align 4
  call void @__falx_sub_group_barrier()
  call void @__falx_group_barrier()
  ret void
}

declare void @__falx_sub_group_barrier()
declare void @__falx_group_barrier()
