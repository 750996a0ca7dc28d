; RUN: falx-codegen %s --pass=lower-barriers --target=spirv64 | FileCheck %s
; RUN: sed 's/wait_for(i32 1,/wait_for(i32 2,/' %s > %t.ll
; RUN: falx-codegen %t.ll --pass=lower-barriers --target=spirv64 --group-size=64 | FileCheck --check-prefix=ROUNDS %s

; A wait for the whole group is the driver's barrier. One for a sub-group needs rounds, and their mailbox.
; CHECK-NOT: addrspace(3) global
; CHECK: store i32 1
; CHECK-NEXT: call void @{{.*}}__spirv_ControlBarrier
; CHECK-NEXT: store i32 2
; ROUNDS: addrspace(3) global [528 x i8]
; ROUNDS-COUNT-2: call void @{{.*}}__spirv_ControlBarrier

define spir_kernel void @kernel(ptr %arguments, ptr addrspace(3) %local) {
  store i32 1, ptr addrspace(3) %local
  %posts = call ptr @__falx_wait_for(i32 1, i32 0)
  store i32 2, ptr addrspace(3) %local
  ret void
}
declare ptr @__falx_wait_for(i32, i32)
