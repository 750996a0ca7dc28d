; REQUIRES: amd
; RUN: falx-codegen %s --pass=use-native-atomics --target=gfx90a | FileCheck %s
; RUN: falx-codegen %s --pass=use-native-atomics --target=gfx942 | not grep no.fine.grained
target triple = "amdgcn-amd-amdhsa"

define void @kernel(ptr %arguments, float %x, ptr %elsewhere) {
  %p = load ptr, ptr %arguments

; An addition of integers works on any memory, and nothing suggests where the second pointer leads.
; CHECK: %sum = atomicrmw add ptr %p, i32 1 syncscope("agent") monotonic, align 4{{$}}
; CHECK-NEXT: %far = atomicrmw max ptr %elsewhere, i32 1 syncscope("agent") monotonic, align 4{{$}}
  %sum = atomicrmw add ptr %p, i32 1 syncscope("agent") monotonic
  %far = atomicrmw max ptr %elsewhere, i32 1 syncscope("agent") monotonic

; CHECK: [[INSIDE:%[0-9]+]] = icmp ult i64
; CHECK-NEXT: br i1 [[INSIDE]]
; CHECK: [[NATIVE:%[0-9]+]] = atomicrmw max ptr addrspace(1) {{.*}}!amdgpu.no.fine.grained.memory
; CHECK: %old = atomicrmw max ptr %p, i32 2 syncscope("agent") monotonic, align 4{{$}}
; CHECK: phi i32 [ [[NATIVE]], {{.*}} [ %old,
  %old = atomicrmw max ptr %p, i32 2 syncscope("agent") monotonic
  store i32 %old, ptr %elsewhere

; This chip's instruction flushes subnormal numbers, so terms below 2^-101 do not take it.
; CHECK: fcmp uge float {{.*}}, 0x39A0000000000000
; CHECK: atomicrmw fadd ptr addrspace(1) {{.*}}!amdgpu.ignore.denormal.mode
; CHECK: fcmp oeq float %x, 0.0
; CHECK: cmpxchg ptr %p, i32 -2147483648,
; CHECK: %total = atomicrmw fadd ptr %p, float %x syncscope("agent") monotonic, align 4{{$}}
  %total = atomicrmw fadd ptr %p, float %x syncscope("agent") monotonic
  ret void
}
