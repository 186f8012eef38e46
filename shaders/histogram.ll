; Generated from histogram.cu by shaders/regenerate.
;
; CUDA: counts bytes by their top two bits, in shared memory first and then in the result.
;
;     clang-22 --cuda-device-only -nocudainc -nocudalib -O2 -S -emit-llvm -fno-discard-value-names \
;         histogram.cu -o histogram.ll
;     ll2spv-run histogram.ll --global 8 --local 4 --set bytes=u8:0,70,80,255,9 --set count=u32:5 \
;         --set totals=zeros:16
;
; entry: histogram
; global: 12
; local: 4
; set bytes = u8:0,70,80,255,9,130,64,63,100,200
; set count = u32:10
; set totals = zeros:16
; expect totals = u32:3,4,1,2

; ModuleID = 'histogram.cu'
source_filename = "histogram.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@_ZZ9histogramE6counts = internal addrspace(3) global [4 x i32] undef, align 4

; Function Attrs: convergent mustprogress noinline norecurse nounwind
define dso_local ptx_kernel void @histogram(ptr noundef readonly captures(none) %bytes, i32 noundef %count, ptr noundef captures(none) %totals) local_unnamed_addr #0 {
entry:
  %0 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %cmp = icmp samesign ult i32 %0, 4
  br i1 %cmp, label %if.then, label %if.end

if.then:                                          ; preds = %entry
  %idxprom = zext nneg i32 %0 to i64
  %arrayidx = getelementptr inbounds nuw i32, ptr addrspacecast (ptr addrspace(3) @_ZZ9histogramE6counts to ptr), i64 %idxprom
  store i32 0, ptr %arrayidx, align 4, !tbaa !4
  br label %if.end

if.end:                                           ; preds = %if.then, %entry
  tail call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %1 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %2 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %mul = mul i32 %1, %2
  %add = add i32 %mul, %0
  %cmp5 = icmp ult i32 %add, %count
  br i1 %cmp5, label %if.then6, label %if.end11

if.then6:                                         ; preds = %if.end
  %idxprom7 = zext i32 %add to i64
  %arrayidx8 = getelementptr inbounds nuw i8, ptr %bytes, i64 %idxprom7
  %3 = load i8, ptr %arrayidx8, align 1, !tbaa !8
  %4 = lshr i8 %3, 6
  %idxprom9 = zext nneg i8 %4 to i64
  %arrayidx10 = getelementptr inbounds nuw i32, ptr addrspacecast (ptr addrspace(3) @_ZZ9histogramE6counts to ptr), i64 %idxprom9
  %5 = atomicrmw add ptr %arrayidx10, i32 1 monotonic, align 4
  br label %if.end11

if.end11:                                         ; preds = %if.then6, %if.end
  tail call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br i1 %cmp, label %if.then14, label %if.end23

if.then14:                                        ; preds = %if.end11
  %idxprom16 = zext nneg i32 %0 to i64
  %arrayidx21 = getelementptr inbounds nuw i32, ptr addrspacecast (ptr addrspace(3) @_ZZ9histogramE6counts to ptr), i64 %idxprom16
  %arrayidx17 = getelementptr inbounds nuw i32, ptr %totals, i64 %idxprom16
  %6 = load i32, ptr %arrayidx21, align 4, !tbaa !4
  %7 = atomicrmw add ptr %arrayidx17, i32 %6 monotonic, align 4
  br label %if.end23

if.end23:                                         ; preds = %if.then14, %if.end11
  ret void
}

; Function Attrs: convergent nocallback nounwind
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32) #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() #2

attributes #0 = { convergent mustprogress noinline norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_52" "target-features"="+ptx88,+sm_52" "uniform-work-group-size"="true" }
attributes #1 = { convergent nocallback nounwind }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1, !2}
!llvm.ident = !{!3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!2 = !{i32 7, !"frame-pointer", i32 2}
!3 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C++ TBAA"}
!8 = !{!6, !6, i64 0}
