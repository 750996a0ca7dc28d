; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=export-entry --target=x86-64-v3 --scalar | FileCheck %s

; CHECK: constant [{{[0-9]+}} x i8] c"not vectorised, as FALX_VECTORIZE is off\00"
; CHECK: define void @falx_kernel(ptr align 8 dereferenceable({{[0-9]+}}) %arguments)
; CHECK-NEXT: store i32 1, ptr %arguments
; CHECK-NOT: define

define void @kernel(ptr %arguments) {
  call void @item(ptr %arguments)
  ret void
}

define void @item(ptr %place) alwaysinline {
  store i32 1, ptr %place
  ret void
}
