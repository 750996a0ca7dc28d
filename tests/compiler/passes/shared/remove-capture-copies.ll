; RUN: falx-codegen %s --pass=remove-capture-copies | FileCheck %s
; RUN: sed 's/^  ; store/  store/' %s > %t.written.ll
; RUN: falx-codegen %t.written.ll --pass=remove-capture-copies | grep alloca | count 4

; CHECK-NOT: %read = alloca
; CHECK-NOT: %again = alloca
; CHECK: %changed = alloca
; CHECK: %escapes = alloca
; CHECK: %[[CAPTURE:[0-9]+]] = getelementptr inbounds i8, ptr %arguments, i64 160
; CHECK: %element = getelementptr i64, ptr %[[CAPTURE]], i64 %index
define void @kernel(ptr align 8 %arguments) {
  %again = alloca [8 x i64], align 8
  %read = alloca [8 x i64], align 8
  %changed = alloca [8 x i64], align 8
  %escapes = alloca [8 x i64], align 8
  %out = load ptr, ptr %arguments
  %index = load i64, ptr %out
  %capture = getelementptr inbounds i8, ptr %arguments, i64 160
  call void @llvm.memcpy.p0.p0.i64(ptr %read, ptr %capture, i64 64, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %again, ptr %read, i64 64, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %changed, ptr %capture, i64 64, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %escapes, ptr %capture, i64 64, i1 false)
  ; store i64 0, ptr %capture
  %element = getelementptr i64, ptr %again, i64 %index
  %value = load i64, ptr %element
  store i64 %value, ptr %changed
  store ptr %escapes, ptr %out
  ret void
}
