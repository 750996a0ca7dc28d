; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=mark-local-atomics --target=x86-64-v3 | FileCheck %s

; Global memory gets the widest scope, whatever the program names.
; CHECK: atomicrmw add ptr %local, i32 1 syncscope("singlethread") monotonic
; CHECK: atomicrmw add ptr %global, i32 1 monotonic

define i32 @item(ptr %arguments, ptr %local, ptr %frames, ptr %outbox, ptr %inbox, i64 %group_x, i64 %group_y,
                 i64 %group_z, i64 %x, i64 %y, i64 %z, i64 %linear, i32 %state) {
  %first = atomicrmw add ptr %local, i32 1 monotonic
  %global = load ptr, ptr %arguments
  %second = atomicrmw add ptr %global, i32 1 syncscope("singlethread") monotonic
  ret i32 0
}
