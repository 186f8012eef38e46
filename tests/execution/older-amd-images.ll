; The spellings that AMD's shaders had before the name of an intrinsic gave the image's shape.

; entry: sample_target
; option: --extent image=2x1
; option: --format image=r32f
; option: --sampler sampler=linear,clamp
; set image = f32:2,6
; set at = f32:0.5,0.5
; expect return = f32:4,0,0,1
define amdgpu_ps <4 x float> @sample_target(<32 x i8> inreg %image, <16 x i8> inreg %sampler, <2 x i32> %at) {
  %texel = call <4 x float> @llvm.SI.sample.v2i32(<2 x i32> %at, <32 x i8> %image, <16 x i8> %sampler, i32 2)
  ret <4 x float> %texel
}

; The second level is given after the first.
; entry: sample_level
; option: --extent image=2x1
; option: --format image=r32f
; set image = f32:2,6,11
; set at = f32:0.5,0.5,1,0
; expect return = f32:11,0,0,1
define amdgpu_ps <4 x float> @sample_level(<8 x i32> inreg %image, <4 x i32> inreg %sampler, <4 x i32> %at) {
  %texel = call <4 x float> @llvm.SI.image.sample.l.v4i32(<4 x i32> %at, <8 x i32> %image, <4 x i32> %sampler, i32 15,
                                                          i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  ret <4 x float> %texel
}

; entry: vertex_input
; global: 2
; option: --format vertices=rg16f:8
; set vertices = f16:0,0,1,2,0,0,3,4
; set index = u32:1,2
; expect return = f32:3,4,0,1,0,0,0,1
define amdgpu_vs <4 x float> @vertex_input(<16 x i8> inreg %vertices, i32 %index) {
  %vertex = call <4 x float> @llvm.SI.vs.load.input(<16 x i8> %vertices, i32 4, i32 %index)
  ret <4 x float> %vertex
}

; A layer before the first is the first, a huge level is the last, and a coordinate that is no number does no harm.
; entry: wild_cube
; global: 2
; option: --format image=r32f
; option: --extent image=1x1x1
; set image = f32:1,2,3,4,5,6
; set at = f32:1.5,1.5,-4,1e12,nan,nan,0,0
; expect return = f32:5,0,0,1,_,_,_,_
define amdgpu_ps <4 x float> @wild_cube(<32 x i8> inreg %image, <16 x i8> inreg %sampler, <4 x i32> %at) {
  %texel = call <4 x float> @llvm.SI.samplel.v4i32(<4 x i32> %at, <32 x i8> %image, <16 x i8> %sampler, i32 16)
  ret <4 x float> %texel
}

; R600 counts offsets in half texels.
; entry: half_texel
; option: --extent tex0=2x1
; option: --sampler tex0=linear,clamp
; set tex0 = f32:2,0,0,0,6,0,0,0
; set input = f32:0.25,0.5,0,0
; expect output = f32:4,0,0,0
define amdgpu_ps void @half_texel(<4 x float> inreg %at) {
  %texel = call <4 x float> @llvm.r600.tex(<4 x float> %at, i32 1, i32 0, i32 0, i32 0, i32 0, i32 1, i32 1, i32 1, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %texel, i32 0, i32 0)
  ret void
}

declare <4 x float> @llvm.SI.sample.v2i32(<2 x i32>, <32 x i8>, <16 x i8>, i32)
declare <4 x float> @llvm.SI.image.sample.l.v4i32(<4 x i32>, <8 x i32>, <4 x i32>, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.SI.samplel.v4i32(<4 x i32>, <32 x i8>, <16 x i8>, i32)
declare <4 x float> @llvm.SI.vs.load.input(<16 x i8>, i32, i32)
declare <4 x float> @llvm.r600.tex(<4 x float>, i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)
