; RUN: falx-codegen %s --pass=link-c-library | FileCheck %s

; CHECK: define {{.*}}i64 @strlen(

define void @kernel(ptr %arguments) {
  %length = call i64 @strlen(ptr %arguments)
  ret void
}
declare i64 @strlen(ptr)
