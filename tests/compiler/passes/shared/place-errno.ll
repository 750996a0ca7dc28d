; RUN: falx-codegen %s --pass=place-errno | FileCheck %s

; CHECK: [[ERRNO:%.*]] = alloca i32
; CHECK-NEXT: store i32 0, ptr [[ERRNO]]
; CHECK-NEXT: store i32 34, ptr [[ERRNO]]
; CHECK-NEXT: load i32, ptr [[ERRNO]]

define void @kernel(ptr %arguments) {
  %first = call ptr @__falx_error_number()
  store i32 34, ptr %first
  %second = call ptr @__falx_error_number()
  %number = load i32, ptr %second
  ret void
}
declare ptr @__falx_error_number()
