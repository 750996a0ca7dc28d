; REQUIRES: x86-64
; RUN: falx-codegen %s --pass=widen --target=x86-64-v3 --group-size=64 | FileCheck %s

; CHECK: [[VALUES:%.*]] = load <16 x float>
; CHECK: fcmp ogt <16 x float> [[VALUES]], zeroinitializer
; CHECK: call void @llvm.masked.store.v16f32

define i32 @item(ptr %arguments, ptr %local, ptr %frames, ptr %outbox, ptr %inbox, i64 %group_x, i64 %group_y,
                 i64 %group_z, i64 %x, i64 %y, i64 %z, i64 %linear, i32 %state) {
  %lane = call i64 @__falx_cpu_lane()
  %place = getelementptr float, ptr %local, i64 %lane
  %value = load float, ptr %place
  %is_positive = fcmp ogt float %value, 0.0
  br i1 %is_positive, label %clear, label %done
clear:
  store float 0.0, ptr %place
  br label %done
done:
  ret i32 0
}
declare i64 @__falx_cpu_lane()
