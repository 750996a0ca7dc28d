; RUN: falx-codegen %s --pass=name-traps | FileCheck %s

; CHECK: [[TEXT:@.*]] = private {{.*}} c"falx: kernel 'kernel' ({{.*}}) has trapped. It has aborted,
; CHECK: call i64 @write(i32 2, ptr [[TEXT]], i64 {{[0-9]+}})
; CHECK-NEXT: call void @llvm.trap()

define void @kernel(ptr %arguments) {
  call void @llvm.trap()
  unreachable
}
