; RUN: falx-codegen %s --pass=copy-captures | FileCheck %s
; RUN: sed 's/space_of(ptr %%functor)/space_of(ptr null)/' %s > %t.ll
; RUN: falx-codegen %t.ll --pass=copy-captures | not grep alloca

; The kernel asks where its captures are, so they must be private.
; CHECK: [[COPY:%.*]] = alloca [64 x i8], align 8
; CHECK-NEXT: call void @llvm.memcpy{{.*}}(ptr align 8 [[COPY]], ptr align 8 %arguments, i64 64
; CHECK-NEXT: call void @body(ptr [[COPY]])

define void @kernel(ptr %arguments) {
  call void @body(ptr %arguments)
  ret void
}

define internal void @body(ptr %functor) {
  %space = call i32 @__falx_address_space_of(ptr %functor)
  ret void
}
declare i32 @__falx_address_space_of(ptr)
