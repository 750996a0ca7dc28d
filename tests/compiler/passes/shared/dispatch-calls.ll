; RUN: falx-codegen %s --pass=dispatch-calls | FileCheck %s

; The first object's class is known. The second could be of the two classes with the key 1.
; CHECK-NOT: falx.call_targets
; CHECK: define void @kernel(
; CHECK-NOT: br
; CHECK: call void @circle_area(ptr %own)
; CHECK: icmp eq ptr %table, getelementptr inbounds {{.*}}@circle, i64 16)
; CHECK: call void @circle_area(ptr %object)
; CHECK: icmp eq ptr %table, getelementptr inbounds {{.*}}@box, i64 16)
; CHECK: call void @box_area(ptr %object)
; CHECK-NOT: @other
; CHECK: call void @__falx_fail(
; CHECK-NOT: @other

@circle = external constant [32 x i8]
@box = external constant [32 x i8]
@other = external constant [32 x i8]
@circle_words = internal constant [3 x ptr] [ptr null, ptr null, ptr @circle_area], !type !0
@box_words = internal constant [3 x ptr] [ptr null, ptr null, ptr @box_area], !type !0
@other_words = internal constant [3 x ptr] [ptr null, ptr null, ptr @other_area], !type !1
@falx.call_targets = appending constant [3 x {ptr, ptr}] [{ptr, ptr} {ptr @circle, ptr @circle_words},
  {ptr, ptr} {ptr @box, ptr @box_words}, {ptr, ptr} {ptr @other, ptr @other_words}]

define void @kernel(ptr %object) {
  %own = alloca {ptr, i32}
  store ptr getelementptr (i8, ptr @circle, i64 16), ptr %own
  %field = getelementptr i8, ptr %own, i64 8
  store i32 1, ptr %field
  %own_table = load ptr, ptr %own
  %known = call ptr @__falx_virtual_function(ptr %own_table, i64 1, i64 0)
  call void %known(ptr %own)
  %table = load ptr, ptr %object
  %unknown = call ptr @__falx_virtual_function(ptr %table, i64 1, i64 0)
  call void %unknown(ptr %object)
  ret void
}

define void @circle_area(ptr %this) {
  ret void
}
define void @box_area(ptr %this) {
  ret void
}
define void @other_area(ptr %this) {
  ret void
}
declare ptr @__falx_virtual_function(ptr, i64, i64) nounwind willreturn memory(none)

!0 = !{i64 16, i64 1}
!1 = !{i64 16, i64 2}
