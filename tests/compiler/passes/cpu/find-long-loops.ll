; REQUIRES: x86-64
; DEFINE: %{choose} = falx-codegen --pass=find-long-loops,choose-tier,export-entry --tier=auto --target=x86-64-v3 --scalar
; RUN: %{choose} %s | FileCheck %s --check-prefix=SYCLS
; RUN: sed s/4sycl/4mine/ %s > %t.ll && %{choose} %t.ll | FileCheck %s --check-prefix=OWN

; A loop of SYCL's own is short, and one of the program's may not be.
; SYCLS: c"quick code; not vectorised
; OWN: c"not vectorised

define void @kernel(ptr %arguments) {
  call void @_ZN4sycl5countEPi(ptr %arguments)
  ret void
}

define void @_ZN4sycl5countEPi(ptr %place) {
entry:
  br label %loop
loop:
  %old = load i32, ptr %place
  %new = sub i32 %old, 1
  store i32 %new, ptr %place
  %more = icmp ne i32 %new, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
