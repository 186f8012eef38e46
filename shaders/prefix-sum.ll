; Generated from prefix-sum.cl by shaders/regenerate.
;
; OpenCL C: running totals within each work-group, through local memory and barriers.
;
;     clang-22 -target spir -cl-std=CL1.2 -O2 -S -emit-llvm -fno-discard-value-names prefix-sum.cl
;     ll2spv-run prefix-sum.ll --global 8 --set values=i32:3,1,4,1,5,9,2,6
;
; entry: prefix_sum
; global: 16
; local: 8
; set values = i32:3,1,4,1,5,9,2,6,5,3,5,8,9,7,9,3
; expect values = i32:3,4,8,9,14,23,25,31,5,8,13,21,30,37,46,49

; ModuleID = 'prefix-sum.cl'
source_filename = "prefix-sum.cl"
target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir"

@prefix_sum.sums = internal unnamed_addr addrspace(3) global [8 x i32] undef, align 4

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @prefix_sum(ptr addrspace(1) noundef align 4 captures(none) %values) local_unnamed_addr #0 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 !reqd_work_group_size !12 {
entry:
  %call.i = tail call spir_func i32 @_Z12get_local_idj(i32 noundef 0) #4
  %call1.i = tail call spir_func i32 @_Z13get_global_idj(i32 noundef 0) #4
  %arrayidx.i = getelementptr inbounds nuw i32, ptr addrspace(1) %values, i32 %call1.i
  %0 = load i32, ptr addrspace(1) %arrayidx.i, align 4, !tbaa !4
  %arrayidx2.i = getelementptr inbounds nuw i32, ptr addrspace(3) @prefix_sum.sums, i32 %call.i
  store i32 %0, ptr addrspace(3) %arrayidx2.i, align 4, !tbaa !4
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %cmp3.not.i = icmp eq i32 %call.i, 0
  br i1 %cmp3.not.i, label %if.end.i, label %if.then.i

if.then.i:                                        ; preds = %entry
  %1 = getelementptr i32, ptr addrspace(3) @prefix_sum.sums, i32 %call.i
  %arrayidx4.i = getelementptr i8, ptr addrspace(3) %1, i32 -4
  %2 = load i32, ptr addrspace(3) %arrayidx4.i, align 4, !tbaa !4
  %add.i = add nsw i32 %2, %0
  br label %if.end.i

if.end.i:                                         ; preds = %if.then.i, %entry
  %sum.1.i = phi i32 [ %add.i, %if.then.i ], [ %0, %entry ]
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  store i32 %sum.1.i, ptr addrspace(3) %arrayidx2.i, align 4, !tbaa !4
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %cmp3.not.i.1 = icmp ult i32 %call.i, 2
  br i1 %cmp3.not.i.1, label %if.end.i.1, label %if.then.i.1

if.then.i.1:                                      ; preds = %if.end.i
  %3 = getelementptr i32, ptr addrspace(3) @prefix_sum.sums, i32 %call.i
  %arrayidx4.i.1 = getelementptr i8, ptr addrspace(3) %3, i32 -8
  %4 = load i32, ptr addrspace(3) %arrayidx4.i.1, align 4, !tbaa !4
  %add.i.1 = add nsw i32 %4, %sum.1.i
  br label %if.end.i.1

if.end.i.1:                                       ; preds = %if.then.i.1, %if.end.i
  %sum.1.i.1 = phi i32 [ %add.i.1, %if.then.i.1 ], [ %sum.1.i, %if.end.i ]
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  store i32 %sum.1.i.1, ptr addrspace(3) %arrayidx2.i, align 4, !tbaa !4
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %cmp3.not.i.2 = icmp ult i32 %call.i, 4
  br i1 %cmp3.not.i.2, label %if.end.i.2, label %if.then.i.2

if.then.i.2:                                      ; preds = %if.end.i.1
  %5 = getelementptr i32, ptr addrspace(3) @prefix_sum.sums, i32 %call.i
  %arrayidx4.i.2 = getelementptr i8, ptr addrspace(3) %5, i32 -16
  %6 = load i32, ptr addrspace(3) %arrayidx4.i.2, align 4, !tbaa !4
  %add.i.2 = add nsw i32 %6, %sum.1.i.1
  br label %if.end.i.2

if.end.i.2:                                       ; preds = %if.then.i.2, %if.end.i.1
  %sum.1.i.2 = phi i32 [ %add.i.2, %if.then.i.2 ], [ %sum.1.i.1, %if.end.i.1 ]
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %call5.i = tail call spir_func i32 @_Z13get_global_idj(i32 noundef 0) #4
  %arrayidx6.i = getelementptr inbounds nuw i32, ptr addrspace(1) %values, i32 %call5.i
  store i32 %sum.1.i.2, ptr addrspace(1) %arrayidx6.i, align 4, !tbaa !4
  ret void
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define dso_local spir_func void @__clang_ocl_kern_imp_prefix_sum(ptr addrspace(1) noundef align 4 captures(none) %values) local_unnamed_addr #1 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 !reqd_work_group_size !12 {
entry:
  %call = tail call spir_func i32 @_Z12get_local_idj(i32 noundef 0) #4
  %call1 = tail call spir_func i32 @_Z13get_global_idj(i32 noundef 0) #4
  %arrayidx = getelementptr inbounds nuw i32, ptr addrspace(1) %values, i32 %call1
  %0 = load i32, ptr addrspace(1) %arrayidx, align 4, !tbaa !4
  %arrayidx2 = getelementptr inbounds nuw i32, ptr addrspace(3) @prefix_sum.sums, i32 %call
  store i32 %0, ptr addrspace(3) %arrayidx2, align 4, !tbaa !4
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %cmp3.not = icmp eq i32 %call, 0
  br i1 %cmp3.not, label %if.end, label %if.then

if.then:                                          ; preds = %entry
  %1 = getelementptr i32, ptr addrspace(3) @prefix_sum.sums, i32 %call
  %arrayidx4 = getelementptr i8, ptr addrspace(3) %1, i32 -4
  %2 = load i32, ptr addrspace(3) %arrayidx4, align 4, !tbaa !4
  %add = add nsw i32 %2, %0
  br label %if.end

if.end:                                           ; preds = %if.then, %entry
  %sum.1 = phi i32 [ %add, %if.then ], [ %0, %entry ]
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  store i32 %sum.1, ptr addrspace(3) %arrayidx2, align 4, !tbaa !4
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %cmp3.not.1 = icmp ult i32 %call, 2
  br i1 %cmp3.not.1, label %if.end.1, label %if.then.1

if.then.1:                                        ; preds = %if.end
  %3 = getelementptr i32, ptr addrspace(3) @prefix_sum.sums, i32 %call
  %arrayidx4.1 = getelementptr i8, ptr addrspace(3) %3, i32 -8
  %4 = load i32, ptr addrspace(3) %arrayidx4.1, align 4, !tbaa !4
  %add.1 = add nsw i32 %4, %sum.1
  br label %if.end.1

if.end.1:                                         ; preds = %if.then.1, %if.end
  %sum.1.1 = phi i32 [ %add.1, %if.then.1 ], [ %sum.1, %if.end ]
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  store i32 %sum.1.1, ptr addrspace(3) %arrayidx2, align 4, !tbaa !4
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %cmp3.not.2 = icmp ult i32 %call, 4
  br i1 %cmp3.not.2, label %if.end.2, label %if.then.2

if.then.2:                                        ; preds = %if.end.1
  %5 = getelementptr i32, ptr addrspace(3) @prefix_sum.sums, i32 %call
  %arrayidx4.2 = getelementptr i8, ptr addrspace(3) %5, i32 -16
  %6 = load i32, ptr addrspace(3) %arrayidx4.2, align 4, !tbaa !4
  %add.2 = add nsw i32 %6, %sum.1.1
  br label %if.end.2

if.end.2:                                         ; preds = %if.then.2, %if.end.1
  %sum.1.2 = phi i32 [ %add.2, %if.then.2 ], [ %sum.1.1, %if.end.1 ]
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %call5 = tail call spir_func i32 @_Z13get_global_idj(i32 noundef 0) #4
  %arrayidx6 = getelementptr inbounds nuw i32, ptr addrspace(1) %values, i32 %call5
  store i32 %sum.1.2, ptr addrspace(1) %arrayidx6, align 4, !tbaa !4
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i32 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i32 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z7barrierj(i32 noundef) local_unnamed_addr #3

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #2 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent nounwind willreturn memory(none) }
attributes #5 = { convergent nounwind }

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
!8 = !{i32 1}
!9 = !{!"none"}
!10 = !{!"int*"}
!11 = !{!""}
!12 = !{i32 8, i32 1, i32 1}
