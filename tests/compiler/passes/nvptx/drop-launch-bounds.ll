; REQUIRES: cuda
; RUN: falx-codegen %s --pass=drop-launch-bounds --target=sm_80 | FileCheck %s

; CHECK: attributes #0 = { nounwind }

define ptx_kernel void @kernel(ptr %arguments) nounwind "nvvm.maxntid"="1024" {
  ret void
}
