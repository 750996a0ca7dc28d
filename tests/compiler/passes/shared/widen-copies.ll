; RUN: falx-codegen %s --pass=widen-copies --target=generic | FileCheck %s

; CHECK: [[HEAD:%.*]] = load <4 x i32>, ptr {{.*}}, align 16
; CHECK: [[TAIL:%.*]] = load i32, ptr {{.*}}, align 16
; CHECK: store <4 x i32> [[HEAD]], ptr {{.*}}, align 16
; CHECK: getelementptr inbounds i8, ptr %to, i64 16
; CHECK-NEXT: store i32 [[TAIL]], ptr {{.*}}, align 16
; CHECK: store <2 x i32> splat (i32 16843009), ptr {{.*}}, align 8
; CHECK: store i16 257, ptr {{.*}}, align 8
; CHECK-NEXT: call void @llvm.memcpy{{.*}}, i64 16, i1 true)
; CHECK: phi i64
; CHECK-COUNT-4: load <4 x i32>
; CHECK-COUNT-4: store <4 x i32>
; CHECK: icmp eq i64 {{.*}}, 4
; CHECK: getelementptr inbounds i8, ptr %from, i64 256
; CHECK-NEXT: load i32
; CHECK: call void @llvm.memmove{{.*}}, i64 256, i1 false)

define void @kernel(ptr %arguments, ptr %to, ptr %from) {
  call void @llvm.memmove(ptr align 32 %to, ptr align 16 %from, i64 20, i1 false)
  call void @llvm.memset(ptr align 8 %to, i8 1, i64 10, i1 false)
  call void @llvm.memcpy(ptr align 16 %to, ptr align 16 %from, i64 16, i1 true)
  call void @llvm.memcpy(ptr align 16 %to, ptr align 16 %from, i64 260, i1 false)
  call void @llvm.memmove(ptr align 16 %to, ptr align 16 %from, i64 256, i1 false)
  ret void
}
