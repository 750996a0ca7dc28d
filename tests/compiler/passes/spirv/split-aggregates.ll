; RUN: falx-codegen %s --pass=split-aggregates --target=spirv64 | FileCheck %s

; CHECK: [[FIRST:%.*]] = load i32
; CHECK: [[SECOND:%.*]] = load float
; CHECK: store i32 [[FIRST]]
; CHECK: store float [[SECOND]]

define void @kernel(ptr %arguments, ptr %to) {
  %pair = load {i32, float}, ptr %arguments
  store {i32, float} %pair, ptr %to
  ret void
}
