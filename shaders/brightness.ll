; Printed by Mesa 22.3's RADV for Navi 21, from brightness.comp.
;
; GLSL, as AMD's Vulkan driver compiles it: counts a picture's pixels into four bins by their brightness, first within
; each work-group and then for all. docs/front-ends.md says how to have the driver print the IR.
;
; entry: main
; global: 8,8
; local: 8,8
; option: --parameter 1=group_id.x,2=group_id.y,3=waves,4=local_id
; option: --format 0.0=rgba8
; option: --extent 0.0=3x2
; set 0.0 = u8:0,0,0,255, 255,255,255,255, 0,255,0,255, 255,0,0,255, 0,0,255,255, 100,100,100,255
; set 0.32 = zeros:16
; expect 0.32 = u32:3,1,1,1

; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

@compute_lds = external addrspace(3) global [16 x i8], align 65536

define amdgpu_cs void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, i32 inreg %2, i32 inreg %3, <3 x i32> %4) #0 {
main_body:
  %5 = shl i32 %1, 3
  %6 = shl i32 %2, 3
  %7 = extractelement <3 x i32> %4, i64 0
  %8 = add i32 %5, %7
  %9 = extractelement <3 x i32> %4, i64 1
  %10 = add i32 %6, %9
  %11 = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0) #7
  %12 = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %11) #7
  %13 = and i32 %3, 4032
  %14 = add i32 %13, %12
  %15 = icmp ult i32 %14, 4
  br i1 %15, label %if1, label %endif1

if1:                                              ; preds = %main_body
  %16 = shl i32 %14, 2
  %17 = getelementptr i8, ptr addrspace(3) @compute_lds, i32 %16
  store i32 0, ptr addrspace(3) %17, align 4
  br label %endif1

endif1:                                           ; preds = %main_body, %if1
  call void @llvm.amdgcn.s.waitcnt(i32 49279) #8
  call void @llvm.amdgcn.s.barrier() #9
  %18 = ptrtoint ptr addrspace(6) %0 to i32
  %19 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %18, i64 0
  %20 = bitcast <2 x i32> %19 to i64
  %21 = inttoptr i64 %20 to ptr addrspace(4)
  %22 = load <8 x i32>, ptr addrspace(4) %21, align 32, !invariant.load !0
  %23 = extractelement <8 x i32> %22, i64 1
  %24 = call i32 @llvm.amdgcn.ubfe.i32(i32 %23, i32 30, i32 2) #7
  %25 = extractelement <8 x i32> %22, i64 2
  %26 = shl i32 %25, 2
  %27 = and i32 %26, 16380
  %28 = call i32 @llvm.amdgcn.ubfe.i32(i32 %25, i32 14, i32 14) #7
  %29 = add i32 %24, 1
  %30 = add i32 %29, %27
  %31 = add i32 %28, 1
  %32 = extractelement <8 x i32> %22, i64 3
  %33 = call i32 @llvm.amdgcn.ubfe.i32(i32 %32, i32 12, i32 4) #7
  %34 = and i32 %33, 31
  %35 = lshr i32 %30, %34
  %36 = lshr i32 %31, %34
  %.not = icmp eq i32 %35, 0
  %37 = select i1 %.not, i32 1, i32 %35
  %.not1 = icmp eq i32 %36, 0
  %38 = select i1 %.not1, i32 1, i32 %36
  %39 = icmp eq i32 %23, 0
  %40 = select i1 %39, i32 0, i32 %37
  %41 = select i1 %39, i32 0, i32 %38
  %42 = icmp slt i32 %10, %41
  %43 = icmp slt i32 %8, %40
  %44 = and i1 %42, %43
  br i1 %44, label %if4, label %endif4

if4:                                              ; preds = %endif1
  %45 = call <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32(i32 15, i32 %8, i32 %10, <8 x i32> %22, i32 0, i32 0) #10
  %46 = extractelement <4 x float> %45, i64 2
  %47 = fmul float %46, 0x3FB27BB300000000
  %48 = extractelement <4 x float> %45, i64 1
  %49 = call float @llvm.fma.f32(float %48, float 0x3FE6E2EB20000000, float %47) #7
  %50 = extractelement <4 x float> %45, i64 0
  %51 = call float @llvm.fma.f32(float %50, float 0x3FCB367A00000000, float %49) #7
  %52 = fmul float %51, 4.000000e+00
  %53 = fptoui float %52 to i32
  %54 = call i32 @llvm.umin.i32(i32 %53, i32 3)
  %55 = shl nuw nsw i32 %54, 2
  %56 = getelementptr i8, ptr addrspace(3) @compute_lds, i32 %55
  %57 = atomicrmw add ptr addrspace(3) %56, i32 1 syncscope("workgroup-one-as") seq_cst, align 4
  br label %endif4

endif4:                                           ; preds = %endif1, %if4
  call void @llvm.amdgcn.s.waitcnt(i32 49279) #8
  call void @llvm.amdgcn.s.barrier() #9
  br i1 %15, label %if7, label %endif7

if7:                                              ; preds = %endif4
  %58 = shl i32 %14, 2
  %59 = getelementptr i8, ptr addrspace(3) @compute_lds, i32 %58
  %60 = load i32, ptr addrspace(3) %59, align 4
  %61 = getelementptr i8, ptr addrspace(4) %21, i64 32, !amdgpu.uniform !0
  %62 = load <4 x i32>, ptr addrspace(4) %61, align 16, !invariant.load !0
  %63 = call i32 @llvm.amdgcn.raw.buffer.atomic.add.i32(i32 %60, <4 x i32> %62, i32 %58, i32 0, i32 0) #8
  br label %endif7

endif7:                                           ; preds = %endif4, %if7
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone willreturn
declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32) #2

; Function Attrs: nounwind readnone willreturn
declare i32 @llvm.amdgcn.mbcnt.hi(i32, i32) #2

; Function Attrs: nounwind willreturn
declare void @llvm.amdgcn.s.waitcnt(i32 immarg) #3

; Function Attrs: convergent nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #4

; Function Attrs: nounwind readnone speculatable willreturn
declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32(i32 immarg, i32, i32, <8 x i32>, i32 immarg, i32 immarg) #5

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fma.f32(float, float, float) #6

; Function Attrs: nounwind willreturn
declare i32 @llvm.amdgcn.raw.buffer.atomic.add.i32(i32, <4 x i32>, i32, i32, i32 immarg) #3

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.umin.i32(i32, i32) #6

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readnone willreturn }
attributes #3 = { nounwind willreturn }
attributes #4 = { convergent nounwind willreturn }
attributes #5 = { nounwind readonly willreturn }
attributes #6 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #7 = { nounwind readnone }
attributes #8 = { nounwind }
attributes #9 = { convergent nounwind }
attributes #10 = { nounwind readonly }

!0 = !{}
