; RUN: falx-codegen %s --pass=optimise --scalar | FileCheck %s

; The pipeline has LLVM's vectorisers.
; CHECK: store <{{[0-9]+}} x i32>

define void @kernel(ptr %arguments) {
entry:
  %out = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %place = getelementptr i32, ptr %out, i32 %i
  store i32 %i, ptr %place
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 4096
  br i1 %more, label %loop, label %done
done:
  ret void
}
