; A large function with many copies is kept, and a small one is not. Each exact fma counts as 60 instructions.
; option: --print-after plan-calls
; golden: listing

define <8 x float> @main(<8 x float> %x) {
  %a = call <8 x float> @twice(<8 x float> %x)
  %b = call <8 x float> @twice(<8 x float> %a)
  %c = call <8 x float> @twice(<8 x float> %b)
  ret <8 x float> %c
}

define <8 x float> @twice(<8 x float> %x) {
  %a = call <8 x float> @large(<8 x float> %x)
  %b = call <8 x float> @large(<8 x float> %a)
  ret <8 x float> %b
}

define <8 x float> @large(<8 x float> %x) {
  %result = call <8 x float> @llvm.fma.v8f32(<8 x float> %x, <8 x float> %x, <8 x float> %x)
  ret <8 x float> %result
}

declare <8 x float> @llvm.fma.v8f32(<8 x float>, <8 x float>, <8 x float>)
