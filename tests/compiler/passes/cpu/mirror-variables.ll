; RUN: falx-codegen %s --pass=mirror-variables | FileCheck %s

; Both variables go to registers, and the pointer's mirror leads to the number's.
; CHECK: [[BLOCK:%.*]] = alloca [12 x i8]
; CHECK-DAG: [[POINTER:%.*]] = getelementptr inbounds i8, ptr [[BLOCK]], i64 0
; CHECK-DAG: [[NUMBER:%.*]] = getelementptr inbounds i8, ptr [[BLOCK]], i64 8
; CHECK: @falx.note(i32 3, i32 0, ptr [[POINTER]])
; CHECK-NEXT: @falx.note(i32 4, ptr [[POINTER]], ptr [[NUMBER]])
; CHECK-NEXT: @falx.note(i32 4, ptr [[NUMBER]], i32 7)
; CHECK-NEXT: store i32 7, ptr %arguments

define void @kernel(ptr %arguments) {
  %pointer = alloca ptr
  %number = alloca i32
  call void (...) @falx.note(i32 3, i32 0, ptr %pointer)
  store ptr %number, ptr %pointer
  %target = load ptr, ptr %pointer
  store i32 7, ptr %target
  %result = load i32, ptr %number
  store i32 %result, ptr %arguments
  ret void
}
declare void @falx.note(...)
