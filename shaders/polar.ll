; Generated from polar.c by shaders/regenerate.
;
; C: turns points into polar form, with structs and libm.
;
;     clang-22 -O2 -S -emit-llvm -fno-discard-value-names polar.c
;     ll2spv-run polar.ll --global 2 --set points=f32:3,4,0,-2
;
; entry: to_polar
; global: 3
; set points = f32:3,4,0,-2,-1,1
; set results = zeros:24
; expect results = f32:5,0.927295218,2,-1.57079633,1.41421356,2.35619449 ulp 6

; ModuleID = 'polar.c'
source_filename = "polar.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.Point = type { float, float }
%struct.Polar = type { float, float }

; Function Attrs: nounwind uwtable
define dso_local void @to_polar(ptr noundef readonly captures(none) %points, ptr noundef writeonly captures(none) %results) local_unnamed_addr #0 {
entry:
  %call = tail call i64 @get_global_id(i32 noundef 0) #3
  %arrayidx = getelementptr inbounds nuw %struct.Point, ptr %points, i64 %call
  %point.sroa.0.0.copyload = load float, ptr %arrayidx, align 4, !tbaa !9
  %point.sroa.5.0.arrayidx.sroa_idx = getelementptr inbounds nuw i8, ptr %arrayidx, i64 4
  %point.sroa.5.0.copyload = load float, ptr %point.sroa.5.0.arrayidx.sroa_idx, align 4, !tbaa !9
  %arrayidx1 = getelementptr inbounds nuw %struct.Polar, ptr %results, i64 %call
  %call2 = tail call float @hypotf(float noundef %point.sroa.0.0.copyload, float noundef %point.sroa.5.0.copyload) #3, !tbaa !5
  %call5 = tail call float @atan2f(float noundef %point.sroa.5.0.copyload, float noundef %point.sroa.0.0.copyload) #3, !tbaa !5
  store float %call2, ptr %arrayidx1, align 4, !tbaa !9
  %.compoundliteral.sroa.2.0.arrayidx1.sroa_idx = getelementptr inbounds nuw i8, ptr %arrayidx1, i64 4
  store float %call5, ptr %.compoundliteral.sroa.2.0.arrayidx1.sroa_idx, align 4, !tbaa !9
  ret void
}

declare i64 @get_global_id(i32 noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(errnomem: write)
declare float @hypotf(float noundef, float noundef) local_unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(errnomem: write)
declare float @atan2f(float noundef, float noundef) local_unnamed_addr #2

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(errnomem: write) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}
!llvm.errno.tbaa = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = !{!10, !10, i64 0}
!10 = !{!"float", !7, i64 0}
