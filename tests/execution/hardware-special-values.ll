; In a kernel, the device's functions keep IEEE's special cases: a masked softmax needs exp(-inf) to be 0.
; entry: exponential
; set x = f32:-inf,nan,200,-200
; expect return = f32:0,nan,inf,0

declare <4 x float> @llvm.exp2.v4f32(<4 x float>)
define <4 x float> @exponential(<4 x float> %x) {
  %r = call afn <4 x float> @llvm.exp2.v4f32(<4 x float> %x)
  ret <4 x float> %r
}

; entry: logarithm
; set x = f32:0,-1,inf,nan
; expect return = f32:-inf,nan,inf,nan

declare <4 x float> @llvm.log2.v4f32(<4 x float>)
define <4 x float> @logarithm(<4 x float> %x) {
  %r = call afn <4 x float> @llvm.log2.v4f32(<4 x float> %x)
  ret <4 x float> %r
}

; In a shader only pow does, for a base that is zero or negative.
; entry: power
; set input = f32:0,-0,-1,0,0.01,2,2,0
; expect output = f32:0,0,nan,1

declare <4 x float> @llvm.pow.v4f32(<4 x float>, <4 x float>)
declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)
define amdgpu_ps void @power(<4 x float> inreg %x, <4 x float> inreg %y) {
  %r = call <4 x float> @llvm.pow.v4f32(<4 x float> %x, <4 x float> %y)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}
