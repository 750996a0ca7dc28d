; RUN: falx-codegen %s --pass=make-pointers-generic --target=spirv64 | FileCheck %s
; RUN: falx-codegen %s --pass=make-pointers-generic --target=spirv64+fp64 | grep 'load double'
; RUN: sed 's/= load double, ptr %%arguments/= fneg double 1.0/' %s > %t.ll
; RUN: not falx-codegen %t.ll --pass=make-pointers-generic --target=spirv64 2>&1 | grep 'it computes with double'

; Without fp64, a double that is only moved becomes an integer.
; CHECK: [[BLOCK:%.*]] = addrspacecast ptr %arguments to ptr addrspace(4)
; CHECK: [[VARIABLE:%.*]] = addrspacecast ptr %variable to ptr addrspace(4)
; CHECK-NEXT: %value = load i64, ptr addrspace(4) [[BLOCK]]
; CHECK-NEXT: store i64 %value, ptr addrspace(4) [[VARIABLE]]

define spir_kernel void @kernel(ptr byval([8 x i8]) %arguments) {
  %variable = alloca i64
  %value = load double, ptr %arguments
  store double %value, ptr %variable
  ret void
}
