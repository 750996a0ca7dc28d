; REQUIRES: amd
; RUN: falx-codegen %s --pass=place-variables --target=gfx90a | FileCheck %s

; CHECK: @table = internal addrspace(4) constant i32 7
; CHECK: [[PRIVATE:%.*]] = alloca i32, align 4, addrspace(5)
; CHECK-NEXT: [[GENERIC:%.*]] = addrspacecast ptr addrspace(5) [[PRIVATE]] to ptr
; CHECK-NEXT: load i32, ptr addrspacecast (ptr addrspace(4) @table to ptr)
; CHECK-NEXT: store i32 %value, ptr [[GENERIC]]
@table = internal constant i32 7

define void @kernel(ptr %arguments) {
  %variable = alloca i32
  %value = load i32, ptr @table
  store i32 %value, ptr %variable
  ret void
}
