; REQUIRES: cuda
; RUN: falx-codegen %s --pass=expand-wide-shifts --target=sm_80 | FileCheck %s

; CHECK: shl i128 %x, 1
; CHECK: shl i128 %{{.*}}, 64
; CHECK-NOT: shl i128 %x, %count

define void @kernel(ptr %arguments, i128 %x, i128 %count) {
  %shifted = shl i128 %x, %count
  store i128 %shifted, ptr %arguments
  ret void
}
