; A descriptor table, scalar and per-lane parameters, a kill after an export, and a packed export.
; entry: main
; global: 2
; set cb2 = f32:0,0.5
; set scale = f32:4
; set lane = f32:1.5,-1
; set output = f32:9,9,9,9,9,9,9,9
; expect output = f32:0.5,6,9,9,9,9,9,9

define amdgpu_ps void @main(ptr addrspace(4) inreg %table, float inreg %scale, float %lane) {
  %at = getelementptr <4 x i32>, ptr addrspace(4) %table, i32 2
  %descriptor = load <4 x i32>, ptr addrspace(4) %at
  %constant = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %descriptor, i32 4, i32 0)
  %scaled = fmul float %lane, %scale
  %packed = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %constant, float %scaled)
  call void @llvm.amdgcn.exp.compr.v2f16(i32 0, i32 3, <2 x half> %packed, <2 x half> undef, i1 true, i1 true)
  %stays = fcmp ogt float %lane, 0.0
  call void @llvm.amdgcn.kill(i1 %stays)
  ret void
}
