; RUN: falx-codegen %s --pass=resolve-undefined | FileCheck %s
; RUN: sed 's/@sinf/@helper/' %s > %t.ll && not falx-codegen %t.ll --pass=resolve-undefined 2>&1 | FileCheck --check-prefix=MISSING %s
; RUN: sed 's/@sinf/@__falx_later/' %s > %t.ll && not falx-codegen %t.ll --pass=resolve-undefined 2>&1 | FileCheck --check-prefix=LATER %s

; CHECK: declare float @sinf(
; CHECK: define void @abort()
; CHECK-NEXT: call void @llvm.trap()
; MISSING: it calls 'helper', which has no definition for devices
; LATER: it calls the builtin '__falx_later', which this version of Falx lacks

define void @kernel(ptr %arguments) {
  %sine = call float @sinf(float 1.0)
  call void @abort()
  ret void
}
declare float @sinf(float)
declare void @abort() noreturn
