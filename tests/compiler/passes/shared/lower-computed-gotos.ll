; RUN: falx-codegen %s --pass=lower-computed-gotos | FileCheck %s

; CHECK: select i1 %which, ptr inttoptr (i64 1 to ptr), ptr inttoptr (i64 2 to ptr)
; CHECK: switch i64
; CHECK-NEXT: i64 1, label %a
; CHECK-NEXT: i64 2, label %b
; CHECK-NOT: indirectbr

define void @kernel(ptr %arguments) {
  %which = load i1, ptr %arguments
  %place = select i1 %which, ptr blockaddress(@kernel, %a), ptr blockaddress(@kernel, %b)
  indirectbr ptr %place, [label %a, label %b]
a:
  ret void
b:
  ret void
}
