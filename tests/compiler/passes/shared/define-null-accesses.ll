; RUN: falx-codegen %s --pass=define-null-accesses | FileCheck --check-prefixes=CHECK,CPU %s
; RUN: %if cuda %{ falx-codegen %s --pass=define-null-accesses --target=sm_80 | FileCheck --check-prefixes=CHECK,GPU %s %}

; CPU: call void @llvm.trap()
; CPU-NEXT: store float 1.0{{.*}}, ptr %element
; GPU: [[SPARE:%.*]] = getelementptr i8, ptr addrspacecast (ptr addrspace(3) @local0 to ptr)
; GPU: icmp ugt i64 {{.*}}, 1020
; GPU: store float 1.0{{.*}}, ptr [[SPARE]]
; CHECK-NEXT: call void @llvm.trap()
; CHECK-NEXT: store float 2.0

define void @kernel(ptr %arguments, i64 %index) {
  %element = getelementptr inbounds float, ptr null, i64 %index
  store float 1.0, ptr %element
  store float 2.0, ptr null
  ret void
}
