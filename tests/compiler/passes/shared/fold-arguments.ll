; RUN: falx-codegen %s --pass=fold-arguments --group-size=64 --distinct-pointers | FileCheck %s
; RUN: falx-codegen %s --pass=fold-arguments --target=spirv64+cpu | FileCheck --check-prefix=SPIRV %s

; The block starts with the group's size. The functor's first two words are at 152 and 160.
; CHECK: %in = load ptr, ptr %first, align 8, !align
; CHECK: load float, ptr %in, align 4, !alias.scope [[IN:![0-9]+]], !noalias
; CHECK: store i64 64, ptr %out, align 8, !alias.scope
; For SPIR-V it also widens indices, and answers where a pointer points: 0 is global memory.
; SPIRV: [[WIDE:%.*]] = add i64 %{{.*}}, 1
; SPIRV: getelementptr i32, ptr %out, i64 [[WIDE]]
; SPIRV: store i32 0,

define void @kernel(ptr %arguments) {
  %size = load i64, ptr %arguments
  %first = getelementptr i8, ptr %arguments, i64 152
  %second = getelementptr i8, ptr %arguments, i64 160
  %in = load ptr, ptr %first
  %out = load ptr, ptr %second
  %x = load float, ptr %in
  store i64 %size, ptr %out
  %i = load i32, ptr %in
  %next = add nsw i32 %i, 1
  %index = sext i32 %next to i64
  %place = getelementptr i32, ptr %out, i64 %index
  %space = call i32 @__falx_address_space_of(ptr %in)
  store i32 %space, ptr %place
  ret void
}
declare i32 @__falx_address_space_of(ptr)
