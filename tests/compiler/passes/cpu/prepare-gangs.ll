; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=prepare-gangs --target=x86-64-v3 --group-size=64 | FileCheck %s

; CHECK: i64 range(i64 0, 64) %x,
; CHECK: store i64 0, ptr %local
; CHECK: declare i32 @__falx_shuffle(i32, i32) [[LANES:#[0-9]+]]
; CHECK: attributes [[LANES]] = { nounwind willreturn memory(inaccessiblemem: readwrite) }

define i32 @item(ptr %arguments, ptr %local, ptr %frames, ptr %outbox, ptr %inbox, i64 %group_x, i64 %group_y,
                 i64 %group_z, i64 %x, i64 %y, i64 %z, i64 %linear, i32 %state) {
  store i64 %y, ptr %local
  %moved = call i32 @__falx_shuffle(i32 1, i32 0)
  ret i32 0
}
declare i32 @__falx_shuffle(i32, i32)
