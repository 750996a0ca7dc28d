; REQUIRES: amd
; RUN: falx-codegen %s --pass=hide-short-dividends --target=gfx90a | FileCheck %s

; Only the one division that is short enough goes through floats, which the truncation shows.
; RUN: falx-codegen %s --pass=hide-short-dividends --target=gfx90a --emit=asm | grep -c v_trunc_f32 | grep -x 1
target triple = "amdgcn-amd-amdhsa"

define void @kernel(ptr %arguments, i24 %a, i24 %b, i22 %c, i22 %d) {
; CHECK: [[UNKNOWN:%[0-9]+]] = and i32 {{.*}}, 1073741824
; CHECK: [[WIDE:%[0-9]+]] = zext i24 %a to i32
; CHECK: [[HIDDEN:%[0-9]+]] = xor i32 [[WIDE]], [[UNKNOWN]]
; CHECK: udiv i32 [[HIDDEN]],
  %quotient = udiv i24 %a, %b
  store volatile i24 %quotient, ptr %arguments
; CHECK: sext i24 %a to i32
; CHECK: srem i32
  %remainder = srem i24 %a, %b
  store volatile i24 %remainder, ptr %arguments
; CHECK: udiv i24 %a, 1000
  %thousands = udiv i24 %a, 1000
  store volatile i24 %thousands, ptr %arguments
; CHECK: udiv i22 %c, %d
  %short = udiv i22 %c, %d
  store volatile i22 %short, ptr %arguments
  ret void
}
