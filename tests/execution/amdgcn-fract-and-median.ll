; fract stays below 1, and the median with a NaN is the lesser of the others.
; Expected values: LLVM 22's folding.
; entry: fract
; set x = f32:-1e-10,-0,inf,2.75
; expect return = f32:0.99999994,0,nan,0.75

declare <4 x float> @llvm.amdgcn.fract.v4f32(<4 x float>)
define <4 x float> @fract(<4 x float> %x) {
  %r = call <4 x float> @llvm.amdgcn.fract.v4f32(<4 x float> %x)
  ret <4 x float> %r
}

; entry: median
; set a = f32:nan,2.5,2.5,3
; set b = f32:2.5,nan,1,1
; set c = f32:1,1,nan,2
; expect return = f32:1,1,1,2

declare <4 x float> @llvm.amdgcn.fmed3.v4f32(<4 x float>, <4 x float>, <4 x float>)
define <4 x float> @median(<4 x float> %a, <4 x float> %b, <4 x float> %c) {
  %r = call <4 x float> @llvm.amdgcn.fmed3.v4f32(<4 x float> %a, <4 x float> %b, <4 x float> %c)
  ret <4 x float> %r
}
