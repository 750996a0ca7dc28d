; RUN: falx-codegen %s --pass=remove-host-constructs --target=spirv64 | FileCheck %s
; RUN: sed 's/br i1 false/br i1 true/' %s > %t.ll
; RUN: not falx-codegen %t.ll --pass=remove-host-constructs --target=spirv64 2>&1 | FileCheck --check-prefix=LIVE %s

; A common intrinsic is expanded. Any other may stay only in dead code.
; CHECK: fcmp ogt float
; CHECK-NOT: call {{.*}}@llvm.x86
; LIVE: it uses the x86 intrinsic 'llvm.x86.rdtsc', which this device lacks

define void @kernel(ptr %arguments) {
  %x = load <4 x float>, ptr %arguments
  %most = call <4 x float> @llvm.x86.sse.max.ps(<4 x float> %x, <4 x float> zeroinitializer)
  store <4 x float> %most, ptr %arguments
  br i1 false, label %timed, label %done
timed:
  %time = call i64 @llvm.x86.rdtsc()
  store i64 %time, ptr %arguments
  br label %done
done:
  ret void
}
