; REQUIRES: cuda
; RUN: falx-codegen %s --pass=mark-vendor-code --target=sm_80 | FileCheck %s

; CHECK: define void @kernel(ptr %arguments) [[CONVERGENT:#[0-9]+]]
; CHECK: define internal i32 @mask() [[CONVERGENT]]
; CHECK: call i32 asm "activemask.b32 $0;", "=r"() [[CONVERGENT]]
; CHECK: attributes [[CONVERGENT]] = { convergent }

define void @kernel(ptr %arguments) {
  %mask = call i32 @mask()
  store i32 %mask, ptr %arguments
  ret void
}

define internal i32 @mask() {
  %mask = call i32 asm "activemask.b32 $0;", "=r"()
  ret i32 %mask
}
