; A vector that is put together from lanes of another becomes one shuffle.
; option: --print-after swizzles
; golden: listing

define <4 x float> @main(<4 x float> %in) {
  %v = fmul <4 x float> %in, %in
  %x = extractelement <4 x float> %v, i32 0
  %w = extractelement <4 x float> %v, i32 3
  %first = insertelement <4 x float> %v, float %w, i32 0
  %both = insertelement <4 x float> %first, float %x, i32 3
  ret <4 x float> %both
}
