; RUN: falx-codegen %s --pass=call-atomic-instructions --target=spirv64 | FileCheck %s

; Scope 1 is the device, which serves for the system too, and 2 the work-group. 0x304 is release.
; CHECK: call i32 @{{.*}}__spirv_AtomicIAdd{{.*}}(ptr addrspace(1) %count, i32 1, i32 0, i32 7)
; CHECK-NEXT: call void @{{.*}}__spirv_MemoryBarrier{{.*}}(i32 2, i32 772)
; CHECK-NEXT: call float @{{.*}}__spirv_AtomicFAddEXT{{.*}}(ptr addrspace(1) %count, i32 1, i32 0, float 1.0

define void @kernel(ptr addrspace(1) %count) {
  %old = atomicrmw add ptr addrspace(1) %count, i32 7 monotonic
  fence syncscope("group") release
  %sum = atomicrmw fadd ptr addrspace(1) %count, float 1.0 monotonic
  ret void
}
