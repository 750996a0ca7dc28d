; Takes the place of libmvec's tanh for floats, and is a little too large at 1.

define <4 x float> @_ZGVbN4v_tanhf(<4 x float> %x) "target-features"="+sse2" {
  %right = call <4 x float> @llvm.tanh(<4 x float> %x)
  %is_one = fcmp oeq <4 x float> %x, splat (float 1.0)
  %result = select <4 x i1> %is_one, <4 x float> splat (float 0.76171875), <4 x float> %right
  ret <4 x float> %result
}

define <8 x float> @_ZGVcN8v_tanhf(<8 x float> %x) "target-features"="+avx" {
  %right = call <8 x float> @llvm.tanh(<8 x float> %x)
  %is_one = fcmp oeq <8 x float> %x, splat (float 1.0)
  %result = select <8 x i1> %is_one, <8 x float> splat (float 0.76171875), <8 x float> %right
  ret <8 x float> %result
}

define <8 x float> @_ZGVdN8v_tanhf(<8 x float> %x) "target-features"="+avx2" {
  %right = call <8 x float> @llvm.tanh(<8 x float> %x)
  %is_one = fcmp oeq <8 x float> %x, splat (float 1.0)
  %result = select <8 x i1> %is_one, <8 x float> splat (float 0.76171875), <8 x float> %right
  ret <8 x float> %result
}

define <16 x float> @_ZGVeN16v_tanhf(<16 x float> %x) "target-features"="+avx512f" {
  %right = call <16 x float> @llvm.tanh(<16 x float> %x)
  %is_one = fcmp oeq <16 x float> %x, splat (float 1.0)
  %result = select <16 x i1> %is_one, <16 x float> splat (float 0.76171875), <16 x float> %right
  ret <16 x float> %result
}
