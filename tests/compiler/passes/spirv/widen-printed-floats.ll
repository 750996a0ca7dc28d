; RUN: falx-codegen %s --pass=widen-printed-floats --target=spirv64 | FileCheck %s --implicit-check-not=fpext

; 1.5, -0, the smallest subnormal and infinity, as the bits of doubles.
; CHECK: @printf(ptr %format, i64 4609434218613702656, i64 -9223372036854775808, i64 3936146074321813504, i64 9218868437227405312, i64 %

define void @kernel(ptr %format, float %any) {
  %plain = fpext float 1.5 to double
  %zero = fpext float -0.0 to double
  %tiny = fpext float 0x36A0000000000000 to double
  %endless = fpext float 0x7FF0000000000000 to double
  %wide = fpext float %any to double
  call i32 (ptr, ...) @printf(ptr %format, double %plain, double %zero, double %tiny, double %endless, double %wide)
  ret void
}
declare i32 @printf(ptr, ...)
