; DEFINE: %{narrow} = falx-codegen %t.ll --pass=narrow-threads --target=spirv64+lanes+simd16
; RUN: cp %s %t.ll && %{narrow} --group-size=64 | FileCheck %s

; CHECK: addrspace(3) global [256 x i8]
; CHECK: [[NEAR:%.*]] = and i32 %near, 15
; CHECK: call i32 @_Z28__spirv_SubgroupShuffleINTELjj(i32 %x, i32 [[NEAR]])
; CHECK-NOT: call i32 @_Z28__spirv_SubgroupShuffle
; CHECK: store i32 %first
; CHECK-NEXT: call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2,
; CHECK: [[SECOND:%.*]] = load i32
; CHECK-NEXT: call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2,
; CHECK: store i32 [[SECOND]], ptr %out
; CHECK: !{i32 16}

; Only some work-items come to the shuffles, but a barrier of the kernel's own says that all do.
; RUN: sed 's/^; DIVERGE//; s/^; BARRIER//' %s > %t.ll && %{narrow} --group-size=64 | grep '!{i32 16}'
; A shuffle within a thread may be anywhere.
; RUN: sed 's/^; DIVERGE//; s/lane, 16/lane, 8/' %s > %t.ll && %{narrow} --group-size=64 | grep '!{i32 16}'

; These stay as they are.
; RUN: sed 's/^; DIVERGE//' %s > %t.ll && %{narrow} --group-size=64 | FileCheck %s --check-prefix=WIDE
; RUN: sed 's/^; LOOP//' %s > %t.ll && %{narrow} --group-size=64 | FileCheck %s --check-prefix=WIDE
; RUN: sed 's/^; WAIT//' %s > %t.ll && %{narrow} --group-size=64 | FileCheck %s --check-prefix=WIDE
; RUN: sed 's/^; VOLATILE//' %s > %t.ll && %{narrow} --group-size=64 | FileCheck %s --check-prefix=WIDE
; RUN: sed 's/^; NEIGHBOUR//' %s > %t.ll && %{narrow} --group-size=64 | FileCheck %s --check-prefix=WIDE
; RUN: cp %s %t.ll && %{narrow} --group-size=48 | FileCheck %s --check-prefix=WIDE
; RUN: %{narrow} | FileCheck %s --check-prefix=WIDE
; WIDE-NOT: call void @_Z22__spirv_ControlBarrier
; WIDE: !{i32 32}

; NEIGHBOUR @tile = external addrspace(3) global [65 x i32]

define spir_kernel void @kernel(ptr %arguments, ptr addrspace(3) %local) !intel_reqd_sub_group_size !0 {
  %out = load ptr, ptr %arguments
  %again = load i1, ptr %arguments
  %id = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %x = trunc i64 %id to i32
  %lane = and i32 %x, 31
  %near = xor i32 %lane, 4
  %far = xor i32 %lane, 16
  %some = load i1, ptr %out
; VOLATILE store volatile i32 %x, ptr %out
; NEIGHBOUR %own = getelementptr i32, ptr addrspace(3) @tile, i32 %x
; NEIGHBOUR %next = getelementptr i32, ptr addrspace(3) %own, i32 1
; NEIGHBOUR store i32 %x, ptr addrspace(3) %own
; NEIGHBOUR %other = load i32, ptr addrspace(3) %next
; WAIT br label %wait
; WAIT wait:
; WAIT %flag = load atomic i32, ptr %out acquire, align 4
; WAIT %ready = icmp eq i32 %flag, 1
; WAIT br i1 %ready, label %go, label %wait
; WAIT go:
; DIVERGE br i1 %some, label %before, label %end
; DIVERGE before:
  br label %shuffles
shuffles:
  %first = call i32 @_Z28__spirv_SubgroupShuffleINTELjj(i32 %x, i32 %near)
  %second = call i32 @_Z28__spirv_SubgroupShuffleINTELjj(i32 %first, i32 %far)
  store i32 %second, ptr %out
; LOOP br i1 %again, label %shuffles, label %done
; LOOP done:
  br label %after
after:
; BARRIER call void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 784)
  br label %end
end:
  ret void
}

declare i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32)
declare i32 @_Z28__spirv_SubgroupShuffleINTELjj(i32, i32)
declare void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)

!0 = !{i32 32}
