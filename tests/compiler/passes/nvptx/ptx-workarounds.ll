; REQUIRES: cuda
; RUN: falx-codegen %s --target=sm_80 | FileCheck %s

; These two work on the PTX, after the last pass.
; CHECK-DAG: { .reg .b8 %low1; cvt.u8.u32 %low1, %r{{[0-9]+}}; st.global.b8 [%rd{{[0-9]+}}], %low1;
; CHECK-DAG: mul.lo.s16 %rs{{[0-9]+}}, %rs{{[0-9]+}}, -1;
; CHECK-DAG: cvt.s32.s16 %whole, %rs{{[0-9]+}}; abs.s32 %whole, %whole;

define void @kernel(ptr %functor) {
  %data = load ptr, ptr %functor
  %x = load float, ptr %data
  %square = fmul float %x, %x
  %bits = bitcast float %square to i32
  %low = trunc i32 %bits to i8
  store i8 %low, ptr %data
  %second = getelementptr i8, ptr %data, i64 64
  %short = load i16, ptr %second
  %negated = sub i16 0, %short
  store i16 %negated, ptr %second
  %third = getelementptr i8, ptr %data, i64 128
  %other = load i16, ptr %third
  %size = call i16 @llvm.abs.i16(i16 %other, i1 false)
  store i16 %size, ptr %third
  ret void
}
