; REQUIRES: cuda
; RUN: falx-codegen %s --pass=find-use-of-groups --kind=range --target=sm_80 --emit=asm | FileCheck %s --check-prefix=ASKS
; RUN: grep -v 'call i32' %s > %t.ll
; RUN: falx-codegen %t.ll --pass=find-use-of-groups --kind=range --target=sm_80 --emit=asm | FileCheck %s --check-prefix=BLIND

; ASKS: "suits_any_groups":0
; BLIND: "suits_any_groups":1

define void @kernel(ptr %arguments) {
  %own = call i32 @__falx_local_id(i32 0)
  ret void
}

declare i32 @__falx_local_id(i32)
