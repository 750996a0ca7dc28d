; REQUIRES: cuda
; RUN: falx-codegen %s --pass=issue-loads-early --target=sm_80 | FileCheck %s

; No load passes a store.
; CHECK: %place = getelementptr
; CHECK-NEXT: %early = load float
; CHECK-NEXT: fdiv float
; CHECK-NEXT: store float
; CHECK-NEXT: %late = load float

define void @kernel(ptr %arguments, ptr addrspace(1) %data, float %x) {
  %quotient = fdiv float 1.0, %x
  %place = getelementptr float, ptr addrspace(1) %data, i64 1
  %early = load float, ptr addrspace(1) %place
  store float %quotient, ptr addrspace(1) %data
  %late = load float, ptr addrspace(1) %place
  ret void
}
