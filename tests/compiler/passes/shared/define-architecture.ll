; RUN: falx-codegen %s --pass=define-architecture --target=native | FileCheck %s

; CHECK: store i64 4294967296, ptr %arguments

define void @kernel(ptr %arguments) {
  %own = call i64 @__falx_architecture()
  store i64 %own, ptr %arguments
  ret void
}
declare i64 @__falx_architecture()
