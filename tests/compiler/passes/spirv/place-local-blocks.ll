; RUN: falx-codegen %s --pass=place-local-blocks --target=spirv64 | FileCheck %s

; A block that nothing uses takes no room.
; CHECK: [[SMALL:%.*]] = getelementptr i8, ptr addrspace(3) %local, i64 0
; CHECK-NEXT: [[ALIGNED:%.*]] = getelementptr i8, ptr addrspace(3) %local, i64 8
; CHECK-NEXT: store i8 1, ptr addrspace(3) [[SMALL]]
; CHECK-NEXT: store i64 2, ptr addrspace(3) [[ALIGNED]]
@small = external addrspace(3) global [3 x i8]
@unused = external addrspace(3) global [64 x i8]
@aligned = external addrspace(3) global [8 x i8], align 8

define spir_kernel void @kernel(ptr %arguments, ptr addrspace(3) %local) {
  store i8 1, ptr addrspace(3) @small
  store i64 2, ptr addrspace(3) @aligned
  ret void
}
