; RUN: falx-codegen %s --pass=form-dot-products --target=sm_80 | FileCheck --implicit-check-not=' mul ' %s

; CHECK: %[[DOT:.*]] = call i32 @llvm.nvvm.idp4a.s.u(
; CHECK-NEXT: store i32 %[[DOT]]
define void @kernel(ptr %block) {
  %a = load volatile i32, ptr %block
  %b = load volatile i32, ptr %block
  %c = load volatile i32, ptr %block
  %a.shifted0 = lshr i32 %a, 0
  %a.byte0 = trunc i32 %a.shifted0 to i8
  %a0 = sext i8 %a.byte0 to i32
  %b.shifted0 = lshr i32 %b, 0
  %b.byte0 = trunc i32 %b.shifted0 to i8
  %b0 = zext i8 %b.byte0 to i32
  %product0 = mul i32 %a0, %b0
  %sum0 = add i32 %product0, %c
  %a.shifted1 = lshr i32 %a, 8
  %a.byte1 = trunc i32 %a.shifted1 to i8
  %a1 = sext i8 %a.byte1 to i32
  %b.shifted1 = lshr i32 %b, 8
  %b.byte1 = trunc i32 %b.shifted1 to i8
  %b1 = zext i8 %b.byte1 to i32
  %product1 = mul i32 %a1, %b1
  %sum1 = add i32 %product1, %sum0
  %a.shifted2 = lshr i32 %a, 16
  %a.byte2 = trunc i32 %a.shifted2 to i8
  %a2 = sext i8 %a.byte2 to i32
  %b.shifted2 = lshr i32 %b, 16
  %b.byte2 = trunc i32 %b.shifted2 to i8
  %b2 = zext i8 %b.byte2 to i32
  %product2 = mul i32 %a2, %b2
  %sum2 = add i32 %product2, %sum1
  %a.shifted3 = lshr i32 %a, 24
  %a.byte3 = trunc i32 %a.shifted3 to i8
  %a3 = sext i8 %a.byte3 to i32
  %b.shifted3 = lshr i32 %b, 24
  %b.byte3 = trunc i32 %b.shifted3 to i8
  %b3 = zext i8 %b.byte3 to i32
  %product3 = mul i32 %a3, %b3
  %sum3 = add i32 %product3, %sum2
  store i32 %sum3, ptr %block
  ret void
}
