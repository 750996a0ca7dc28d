; RUN: falx-codegen %s --pass=end-failed-items --constant=1 | FileCheck %s
; RUN: falx-codegen %s --pass=end-failed-items | FileCheck --check-prefix=UNFORESEEN %s

; CHECK-NOT: call void @__falx_note_line
; CHECK: failed:
; CHECK: [[TEXT:%.*]] = phi ptr [ @why,
; CHECK: call void @__falx_report_failure({{.*}}, ptr @line, i32 %{{.*}}, ptr [[TEXT]],
; CHECK-NEXT: ret void
; UNFORESEEN: call void @llvm.trap()

@line = private constant [8 x i8] c"a.cpp:9\00"
@why = private constant [4 x i8] c"why\00"

define void @kernel(ptr %arguments) {
  call void @__falx_note_line(ptr @line)
  call void @__falx_fail(ptr @why)
  unreachable
}
declare void @__falx_note_line(ptr)
declare void @__falx_fail(ptr)
