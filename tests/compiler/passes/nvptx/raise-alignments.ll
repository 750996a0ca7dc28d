; REQUIRES: cuda
; RUN: falx-codegen %s --pass=raise-alignments --target=sm_80 | FileCheck %s

; CHECK: load float, ptr addrspace(1) %even, align 8
; CHECK: load float, ptr addrspace(1) %odd, align 4
; A pointer that is aligned only in the first iteration gains nothing.
; CHECK: load float, ptr addrspace(1) %walker, align 4
; CHECK: store float 0.000000e+00, ptr %unknown, align 4
define void @kernel(ptr %arguments) {
entry:
  %generic = load ptr, ptr %arguments, !align !{i64 16}
  %data = addrspacecast ptr %generic to ptr addrspace(1)
  %unknown = load volatile ptr, ptr %arguments
  %lane = load volatile i32, ptr %arguments
  br label %loop
loop:
  %first = phi i32 [ 0, %entry ], [ %next, %loop ]
  %walker = phi ptr addrspace(1) [ %data, %entry ], [ %onward, %loop ]
  %quad = shl i32 %lane, 2
  %column = add i32 %first, %quad
  %inside = and i32 %column, 31
  %pair = lshr i32 %inside, 1
  %block = sub i32 %column, %inside
  %index = add i32 %block, %pair
  %wide = sext i32 %index to i64
  %even = getelementptr float, ptr addrspace(1) %data, i64 %wide
  %odd = getelementptr i8, ptr addrspace(1) %even, i64 4
  %a = load float, ptr addrspace(1) %even, align 4
  %b = load float, ptr addrspace(1) %odd, align 4
  %c = load float, ptr addrspace(1) %walker, align 4
  %onward = getelementptr i8, ptr addrspace(1) %walker, i64 12
  %next = add i32 %first, 64
  %more = icmp ult i32 %next, 4096
  br i1 %more, label %loop, label %end
end:
  store float 0.0, ptr %unknown, align 4
  ret void
}
