; REQUIRES: cuda
; RUN: falx-codegen %s --pass=make-pointers-global --target=sm_80 | FileCheck %s

; A pointer that is read from elsewhere may point anywhere.
; CHECK: [[GLOBAL:%.*]] = addrspacecast ptr %captured to ptr addrspace(1)
; CHECK-NEXT: [[GENERIC:%.*]] = addrspacecast ptr addrspace(1) [[GLOBAL]] to ptr
; CHECK-NEXT: %other = load ptr, ptr [[GENERIC]]
; CHECK-NEXT: store i32 1, ptr %other

define void @kernel(ptr %arguments) {
  %captured = load ptr, ptr %arguments
  %other = load ptr, ptr %captured
  store i32 1, ptr %other
  ret void
}
