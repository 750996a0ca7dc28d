; RUN: falx-codegen %s --pass=unroll-element-loops | FileCheck %s

; CHECK: define internal void @clear(
; CHECK-NOT: br
; CHECK-COUNT-2: store i32 0
; CHECK-NEXT: ret void

define void @kernel(ptr %arguments) {
  call void @clear(ptr %arguments)
  ret void
}

define internal void @clear(ptr %elements) alwaysinline {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr %elements, i64 %index
  store i32 0, ptr %place
  %next = add i64 %index, 1
  %size = call i64 @size()
  %more = icmp ult i64 %next, %size
  br i1 %more, label %loop, label %done
done:
  ret void
}

define internal i64 @size() alwaysinline {
  ret i64 2
}
