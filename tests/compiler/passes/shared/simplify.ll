; RUN: falx-codegen %s --pass=simplify --group-size=64 | FileCheck %s

; A load that inlining shows to be of a known word is folded too.
; CHECK-NOT: call
; CHECK: store i64 128, ptr %out

define void @kernel(ptr %arguments) {
  %size = call i64 @size_of(ptr %arguments)
  %twice = add i64 %size, %size
  %word = getelementptr i8, ptr %arguments, i64 152
  %out = load ptr, ptr %word
  store i64 %twice, ptr %out
  ret void
}

define internal i64 @size_of(ptr %block) alwaysinline {
  %size = load i64, ptr %block
  ret i64 %size
}
