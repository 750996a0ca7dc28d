; Without a plan it changes nothing. promotion.cpp has the kernels that get one.
; RUN: falx-codegen %s --pass=promote-arguments | FileCheck %s

; CHECK: %field = load i32, ptr %struct

define void @kernel(ptr %arguments) {
  %struct = load ptr, ptr %arguments
  %field = load i32, ptr %struct
  ret void
}
