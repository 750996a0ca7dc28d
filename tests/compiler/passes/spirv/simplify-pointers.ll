; RUN: falx-codegen %s --pass=simplify-pointers --target=spirv64 | FileCheck %s

; CHECK: [[WORD:%.*]] = load i64, ptr %arguments
; CHECK: inttoptr i64 [[WORD]] to ptr addrspace(1)
; CHECK: [[BYTES:%.*]] = mul i64 %i, 4
; CHECK-NEXT: getelementptr i8, ptr %{{.*}}, i64 [[BYTES]]
; CHECK: icmp eq i64

define void @kernel(ptr %arguments, i64 %i) {
  %data = load ptr, ptr %arguments
  %place = getelementptr float, ptr %data, i64 %i
  %is_first = icmp eq ptr %place, %data
  ret void
}
