; REQUIRES: cuda
; RUN: falx-codegen %s --pass=expand-atomic-orders --target=sm_80 | FileCheck %s

; CHECK: fence syncscope("device") acq_rel
; CHECK-NEXT: atomicrmw add ptr %arguments, i32 1 syncscope("device") monotonic
; CHECK-NEXT: fence syncscope("device") acquire
; CHECK-NEXT: asm sideeffect "atom.relaxed.sys.add.u32 $0, [$1], $2;"
; CHECK: load atomic i32
; CHECK: cmpxchg
; CHECK: [[SEEN:%.*]] = load atomic i64
; CHECK: icmp ne i64 {{.*}}, [[SEEN]]
; CHECK: atomicrmw umin

define void @kernel(ptr %arguments) {
  %ordered = atomicrmw add ptr %arguments, i32 1 syncscope("device") acq_rel
  %with_host = atomicrmw add ptr %arguments, i32 1 monotonic
  %most = atomicrmw fmax ptr %arguments, float 1.0 syncscope("device") monotonic
  %captured = load ptr, ptr %arguments
  %least = atomicrmw umin ptr %captured, i64 5 syncscope("device") monotonic
  ret void
}
