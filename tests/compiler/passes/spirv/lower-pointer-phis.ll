; RUN: falx-codegen %s --pass=lower-pointer-phis --target=spirv64 | FileCheck %s

; Pointers with one base give offsets, and others give addresses.
; CHECK: [[OFFSET:%.*]] = select i1 %which, i64 4, i64 0
; CHECK-NEXT: getelementptr i8, ptr %arguments, i64 [[OFFSET]]
; CHECK: [[ADDRESS:%.*]] = select i1 %which, i64 %
; CHECK-NEXT: inttoptr i64 [[ADDRESS]] to ptr

define void @kernel(ptr %arguments, ptr %other, i1 %which) {
  %second = getelementptr i8, ptr %arguments, i64 4
  %near = select i1 %which, ptr %second, ptr %arguments
  %far = select i1 %which, ptr %other, ptr %arguments
  ret void
}
