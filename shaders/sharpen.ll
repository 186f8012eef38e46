; Generated from sharpen.cl by shaders/regenerate.
;
; OpenCL C: a picture filter, which adds to each pixel its difference from its four neighbours.
;
;     clang-22 -target spir -cl-std=CL1.2 -O2 -S -emit-llvm -fno-discard-value-names sharpen.cl
;     ll2spv-run sharpen.ll --set source=@../docs/images/ray-march.png --set amount=f32:2 --save result=sharp.png
;
; entry: sharpen
; global: 3,2
; option: --format source=r8
; option: --format result=r8
; option: --extent source=3x2
; set source = u8:100,100,100,100,120,100
; set amount = f32:1
; expect result = u8:100,95,100,95,135,95

; ModuleID = 'sharpen.cl'
source_filename = "sharpen.cl"
target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir"

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @sharpen(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %result, float noundef %amount) local_unnamed_addr #0 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
entry:
  %call.i = tail call spir_func i32 @_Z13get_global_idj(i32 noundef 0) #6
  %vecinit.i = insertelement <2 x i32> poison, i32 %call.i, i64 0
  %call1.i = tail call spir_func i32 @_Z13get_global_idj(i32 noundef 1) #6
  %vecinit2.i = insertelement <2 x i32> %vecinit.i, i32 %call1.i, i64 1
  %0 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %call3.i = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %0, <2 x i32> noundef %vecinit2.i) #8
  %1 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %sub.i = add <2 x i32> %vecinit2.i, <i32 -1, i32 0>
  %call5.i = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %1, <2 x i32> noundef %sub.i) #8
  %2 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %add.i = add <2 x i32> %vecinit2.i, <i32 1, i32 0>
  %call7.i = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %2, <2 x i32> noundef %add.i) #8
  %add8.i = fadd <4 x float> %call5.i, %call7.i
  %3 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %sub10.i = add <2 x i32> %vecinit2.i, <i32 0, i32 -1>
  %call11.i = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %3, <2 x i32> noundef %sub10.i) #8
  %add12.i = fadd <4 x float> %add8.i, %call11.i
  %4 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %add14.i = add <2 x i32> %vecinit2.i, <i32 0, i32 1>
  %call15.i = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %4, <2 x i32> noundef %add14.i) #8
  %add16.i = fadd <4 x float> %add12.i, %call15.i
  %splat.splatinsert.i = insertelement <4 x float> poison, float %amount, i64 0
  %splat.splat.i = shufflevector <4 x float> %splat.splatinsert.i, <4 x float> poison, <4 x i32> zeroinitializer
  %div.i = fmul <4 x float> %add16.i, splat (float 2.500000e-01)
  %sub17.i = fsub <4 x float> %call3.i, %div.i
  %5 = tail call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %splat.splat.i, <4 x float> %sub17.i, <4 x float> %call3.i)
  tail call spir_func void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %result, <2 x i32> noundef %vecinit2.i, <4 x float> noundef %5) #9
  ret void
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define dso_local spir_func void @__clang_ocl_kern_imp_sharpen(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %result, float noundef %amount) local_unnamed_addr #1 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
entry:
  %call = tail call spir_func i32 @_Z13get_global_idj(i32 noundef 0) #6
  %vecinit = insertelement <2 x i32> poison, i32 %call, i64 0
  %call1 = tail call spir_func i32 @_Z13get_global_idj(i32 noundef 1) #6
  %vecinit2 = insertelement <2 x i32> %vecinit, i32 %call1, i64 1
  %0 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %call3 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %0, <2 x i32> noundef %vecinit2) #8
  %1 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %sub = add <2 x i32> %vecinit2, <i32 -1, i32 0>
  %call5 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %1, <2 x i32> noundef %sub) #8
  %2 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %add = add <2 x i32> %vecinit2, <i32 1, i32 0>
  %call7 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %2, <2 x i32> noundef %add) #8
  %add8 = fadd <4 x float> %call5, %call7
  %3 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %sub10 = add <2 x i32> %vecinit2, <i32 0, i32 -1>
  %call11 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %3, <2 x i32> noundef %sub10) #8
  %add12 = fadd <4 x float> %add8, %call11
  %4 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %add14 = add <2 x i32> %vecinit2, <i32 0, i32 1>
  %call15 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %4, <2 x i32> noundef %add14) #8
  %add16 = fadd <4 x float> %add12, %call15
  %splat.splatinsert = insertelement <4 x float> poison, float %amount, i64 0
  %splat.splat = shufflevector <4 x float> %splat.splatinsert, <4 x float> poison, <4 x i32> zeroinitializer
  %div = fmul <4 x float> %add16, splat (float 2.500000e-01)
  %sub17 = fsub <4 x float> %call3, %div
  %5 = tail call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %splat.splat, <4 x float> %sub17, <4 x float> %call3)
  tail call spir_func void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %result, <2 x i32> noundef %vecinit2, <4 x float> noundef %5) #9
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i32 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x i32> noundef) local_unnamed_addr #3

declare dso_local spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32) local_unnamed_addr

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1), <2 x i32> noundef, <4 x float> noundef) local_unnamed_addr #4

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <4 x float> @llvm.fmuladd.v4f32(<4 x float>, <4 x float>, <4 x float>) #5

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #2 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent mustprogress nofree nounwind willreturn memory(read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #5 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { convergent nounwind willreturn memory(none) }
attributes #7 = { nounwind }
attributes #8 = { convergent nounwind willreturn memory(read) }
attributes #9 = { convergent nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = !{i32 1, i32 1, i32 0}
!9 = !{!"read_only", !"write_only", !"none"}
!10 = !{!"image2d_t", !"image2d_t", !"float"}
!11 = !{!"", !"", !""}
