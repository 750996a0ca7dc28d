; RUN: falx-codegen %s --pass=place-private-block | FileCheck %s

; CHECK: [[BLOCK:%.*]] = alloca [24 x i8], align 8
; CHECK-NEXT: store i32 1, ptr [[BLOCK]]

define void @kernel(ptr %arguments) "falx-private-bytes"="24" "falx-private-alignment"="8" {
  %block = call ptr @__falx_private_block()
  store i32 1, ptr %block
  ret void
}
declare ptr @__falx_private_block()
