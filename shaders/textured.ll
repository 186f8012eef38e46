; An R600 pixel shader that stretches a texture over the picture and tints it from a constant buffer.
;
;     ll2spv-run shaders/textured.ll --image 640x360 --set tex0=@docs/images/ray-march.png \
;         --set cb0=f32:1,0.75,0.5,1 --save output=tinted.png
;
; Register 0 is the pixel's centre and the picture's size: (x, y, width, height).
;
; entry: main
; global: 4
; set cb0 = f32:1,0.75,0.5,1
; set input = f32:0.5,0.5,16,16,5.5,2.5,16,16,9.5,12.5,16,16,15.5,15.5,16,16

target triple = "r600--"

define amdgpu_ps void @main(<4 x float> inreg %pixel) {
  %size = shufflevector <4 x float> %pixel, <4 x float> poison, <4 x i32> <i32 2, i32 3, i32 2, i32 3>
  %place = fdiv <4 x float> %pixel, %size

  ; After the coordinate: three offsets, the texture, the sampler, and a 1 for each normalised lane.
  %texel = call <4 x float> @llvm.r600.tex(<4 x float> %place, i32 0, i32 0, i32 0, i32 0, i32 0,
                                           i32 1, i32 1, i32 1, i32 1)
  %tint = load <4 x float>, ptr addrspace(8) null
  %colour = fmul <4 x float> %texel, %tint
  call void @llvm.r600.store.swizzle(<4 x float> %colour, i32 0, i32 0)
  ret void
}

declare <4 x float> @llvm.r600.tex(<4 x float>, i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)
