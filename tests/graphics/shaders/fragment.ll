; A tinted texture with a hole in it, of squared radius cb0[5].x. Alpha holds derivatives, and depth is a ramp.
target triple = "r600--"

define amdgpu_ps void @main(<4 x float> inreg %place, <4 x float> inreg %tint) {
  %texel = call <4 x float> @llvm.r600.tex(<4 x float> %place, i32 0, i32 0, i32 0, i32 0, i32 0,
                                           i32 1, i32 1, i32 1, i32 1)
  %across = call <4 x float> @llvm.r600.ddx(<4 x float> %place, i32 0, i32 0, i32 0, i32 0, i32 0,
                                            i32 1, i32 1, i32 1, i32 1)
  %down = call <4 x float> @llvm.r600.ddy(<4 x float> %place, i32 0, i32 0, i32 0, i32 0, i32 0,
                                          i32 1, i32 1, i32 1, i32 1)
  %u.across = extractelement <4 x float> %across, i32 0
  %v.down = extractelement <4 x float> %down, i32 1
  %slope = fsub float %u.across, %v.down
  %tinted = fmul <4 x float> %texel, %tint
  %colour = insertelement <4 x float> %tinted, float %slope, i32 3

  %centred = fsub <4 x float> %place, <float 0.5, float 0.25, float 0.0, float 0.0>
  %square = call float @llvm.r600.dot4(<4 x float> %centred, <4 x float> %centred)
  %hole.address = getelementptr <4 x float>, ptr addrspace(8) null, i32 5
  %hole = load float, ptr addrspace(8) %hole.address
  %margin = fsub float %square, %hole
  call void @llvm.r600.kill(float %margin)

  %u = extractelement <4 x float> %place, i32 0
  %ramp = fmul float %u, 0.75
  %depth = insertelement <4 x float> undef, float %ramp, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %colour, i32 0, i32 0)
  call void @llvm.r600.store.swizzle(<4 x float> %depth, i32 61, i32 0)
  ret void
}

declare <4 x float> @llvm.r600.tex(<4 x float>, i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.r600.ddx(<4 x float>, i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.r600.ddy(<4 x float>, i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare float @llvm.r600.dot4(<4 x float>, <4 x float>)
declare void @llvm.r600.kill(float)
declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)
