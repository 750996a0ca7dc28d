; RUN: falx-codegen %s --pass=place-constants --constant=42 | FileCheck %s
; RUN: not falx-codegen %s --pass=place-constants 2>&1 | FileCheck --check-prefix=UNKNOWN %s

; CHECK: [[BLOCK:%.*]] = call ptr @__falx_arguments()
; CHECK-NEXT: [[PLACE:%.*]] = getelementptr inbounds i8, ptr [[BLOCK]], i64 {{[0-9]+}}
; CHECK-NEXT: load i32, ptr [[PLACE]]
; UNKNOWN: it reads a specialization constant in a library that was loaded after its first launch

define void @kernel(ptr %arguments) {
  %place = call ptr @__falx_constant_with_key(i64 42)
  %value = load i32, ptr %place
  ret void
}
declare ptr @__falx_constant_with_key(i64)
