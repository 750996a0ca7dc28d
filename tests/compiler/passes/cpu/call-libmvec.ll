; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=call-libmvec --target=x86-64-v3 | FileCheck %s

; A scalar is padded, and a wide vector is cut up, so that one routine serves both.
; CHECK: [[PADDED:%.*]] = insertelement <8 x float> splat (float 5.0{{.*}}), float %x, i64 0
; CHECK-NEXT: call <8 x float> @_ZGVdN8v_sinf(<8 x float> [[PADDED]])
; CHECK-COUNT-2: call <8 x float> @_ZGVdN8v_sinf(

define void @kernel(ptr %arguments, float %x, <16 x float> %wide) {
  %one = call float @falx.math.sinf(float %x)
  %many = call <16 x float> @falx.math.sinf.16(<16 x float> %wide)
  ret void
}
declare float @falx.math.sinf(float)
declare <16 x float> @falx.math.sinf.16(<16 x float>)
