; A pixel shader with the parameters that Mesa gives it on Southern Islands. It shows a smooth and a flat attribute, the
; position and the facing.
target triple = "amdgcn--"

define amdgpu_ps void @main(i32 inreg %mask, <2 x i32> %sample, <2 x i32> %centre, <2 x i32> %centroid,
                            <3 x i32> %pull, <2 x i32> %linear.sample, <2 x i32> %linear.centre,
                            <2 x i32> %linear.centroid, float %stipple, float %x, float %y, float %z, float %w,
                            float %facing, i32 %ancillary, float %coverage) {
  %u = call float @llvm.SI.fs.interp(i32 0, i32 0, i32 %mask, <2 x i32> %centre)
  %v = call float @llvm.SI.fs.interp(i32 1, i32 0, i32 %mask, <2 x i32> %centre)
  %green = call float @llvm.SI.fs.constant(i32 1, i32 1, i32 %mask)
  %place.u = insertelement <4 x float> undef, float %u, i32 0
  %place = insertelement <4 x float> %place.u, float %v, i32 1
  %texel = call <4 x float> @llvm.r600.tex(<4 x float> %place, i32 6, i32 -4, i32 0, i32 0, i32 0,
                                           i32 1, i32 1, i32 1, i32 1)
  %level = extractelement <4 x float> %texel, i32 2
  %red = fadd float %level, %green
  %across = fmul float %x, 0.0078125
  %away = fadd float %z, %w
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %red, float %across, float %away, float %facing, i1 true, i1 true)
  ret void
}

declare float @llvm.SI.fs.interp(i32, i32, i32, <2 x i32>)
declare float @llvm.SI.fs.constant(i32, i32, i32)
declare <4 x float> @llvm.r600.tex(<4 x float>, i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
