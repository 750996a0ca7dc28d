; RUN: falx-codegen %s --pass=expand-atomics --target=spirv64 | FileCheck %s
; RUN: falx-codegen %s --pass=expand-atomics --target=spirv64+atomic-double | FileCheck %s
; RUN: falx-codegen %s --pass=expand-atomics --target=spirv64+atomic-float | grep 'atomicrmw fadd'

; CHECK: atomicrmw add
; CHECK: load atomic i32, ptr %arguments syncscope("device") monotonic
; CHECK: fadd float
; CHECK: cmpxchg ptr %arguments, i32 {{.*}} syncscope("device") acq_rel monotonic
; CHECK: load atomic i64

define void @kernel(ptr %arguments) {
  %native = atomicrmw add ptr %arguments, i32 1 monotonic
  %sum = atomicrmw fadd ptr %arguments, float 1.0 syncscope("device") acq_rel
  %seen = load atomic double, ptr %arguments acquire, align 8
  ret void
}
