; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=normalise-control-flow --target=x86-64-v3 | FileCheck %s
; RUN: sed 's/i64 1, label %%done/i64 1, label %%middle/' %s > %t.ll
; RUN: not falx-codegen %t.ll --pass=normalise-control-flow 2>&1 | grep 'it jumps into the middle of a loop'

; CHECK-NOT: switch
; CHECK: {{^}}loop.preheader:
; CHECK-NOT: switch

define i32 @item(ptr %arguments, ptr %local, ptr %frames, ptr %outbox, ptr %inbox, i64 %group_x, i64 %group_y,
                 i64 %group_z, i64 %x, i64 %y, i64 %z, i64 %linear, i32 %state) {
entry:
  switch i64 %x, label %loop [i64 1, label %done]
loop:
  br label %middle
middle:
  %more = load volatile i1, ptr %local
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}
