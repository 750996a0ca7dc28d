; RUN: falx-codegen %s --pass=place-private-globals | FileCheck --implicit-check-not=@table --implicit-check-not=@first --implicit-check-not=@second %s

; The table is a copy that holds the address from the arguments. The other address is 48 bytes past that one.
; CHECK: define void @kernel(
; CHECK: alloca [2 x ptr]
; CHECK: getelementptr inbounds i8, ptr {{.*}}, i64 200
; CHECK: [[DISTANCE:%.*]] = sub i64
; CHECK-NEXT: icmp eq i64 [[DISTANCE]], 64

@first = external constant i8, !falx.host_address !0
@second = external constant [32 x i8], !falx.host_address !1
@table = internal constant [2 x ptr] [ptr null, ptr @first]

define void @kernel(ptr %place) {
  %index = load i64, ptr %place
  %element = getelementptr ptr, ptr @table, i64 %index
  %pointer = load ptr, ptr %element
  %same = icmp eq ptr %pointer, getelementptr (i8, ptr @second, i64 16)
  store i1 %same, ptr %place
  ret void
}

!0 = !{i64 200}
!1 = !{i64 200, i64 48}
