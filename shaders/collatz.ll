; Generated from collatz.rs by shaders/regenerate.
;
; Rust: the length of each number's Collatz sequence, with an iterator, an Option and checked arithmetic.
;
;     rustc --edition 2021 --crate-type lib -O -C panic=abort --emit llvm-ir collatz.rs
;     ll2spv-run collatz.ll --global 4 --set numbers=u32:1,6,27,97
;
; entry: collatz
; global: 5
; set numbers = u32:1,6,27,97,4294967295
; expect numbers = u32:1,9,112,119,1

; ModuleID = 'collatz.82b075b41ad64a10-cgu.0'
source_filename = "collatz.82b075b41ad64a10-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind nonlazybind uwtable
define void @collatz(ptr noundef captures(none) %numbers) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %_3 = tail call noundef i64 @get_global_id(i32 noundef 0) #3
  %number = getelementptr inbounds nuw i32, ptr %numbers, i64 %_3
  %_7 = load i32, ptr %number, align 4, !noundef !3
  %switch.i.i.i.i2 = icmp ult i32 %_7, 2
  br i1 %switch.i.i.i.i2, label %_ZN4core4iter6traits8iterator8Iterator4fold17h07d362543b3f3823E.exit, label %bb1.i.i.i.i

bb1.i.i.i.i:                                      ; preds = %start, %bb9.i.backedge.i
  %self.sroa.4.09.i4 = phi i32 [ %self.sroa.4.09.be.i, %bb9.i.backedge.i ], [ %_7, %start ]
  %accum.sroa.0.010.i3 = phi i32 [ %accum.sroa.0.010.be.i, %bb9.i.backedge.i ], [ 0, %start ]
  %_3.i.i.i.i = and i32 %self.sroa.4.09.i4, 1
  %0 = icmp eq i32 %_3.i.i.i.i, 0
  br i1 %0, label %bb3.i.i.i.i, label %bb4.i.i.i.i

bb3.i.i.i.i:                                      ; preds = %bb1.i.i.i.i
  %_41.i.i.i.i = lshr exact i32 %self.sroa.4.09.i4, 1
  %_4.0.i15.i = add i32 %accum.sroa.0.010.i3, 1
  br label %bb9.i.backedge.i

bb4.i.i.i.i:                                      ; preds = %bb1.i.i.i.i
  %1 = tail call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %self.sroa.4.09.i4, i32 3)
  %_12.1.i.i.i.i = extractvalue { i32, i1 } %1, 1
  br i1 %_12.1.i.i.i.i, label %bb3.thread.i.loopexit, label %bb3.i, !prof !4

bb3.thread.i.loopexit:                            ; preds = %bb4.i.i.i.i, %bb9.i.backedge.i
  %accum.sroa.0.010.i.lcssa.ph = phi i32 [ %accum.sroa.0.010.be.i, %bb9.i.backedge.i ], [ %accum.sroa.0.010.i3, %bb4.i.i.i.i ]
  %2 = add i32 %accum.sroa.0.010.i.lcssa.ph, 1
  br label %_ZN4core4iter6traits8iterator8Iterator4fold17h07d362543b3f3823E.exit

bb3.i:                                            ; preds = %bb4.i.i.i.i
  %_12.0.i.i.i.i = extractvalue { i32, i1 } %1, 0
  %_16.1.i.i.i.not.i = icmp eq i32 %_12.0.i.i.i.i, -1
  %_16.0.i.i.i.i = add nuw i32 %_12.0.i.i.i.i, 1
  %_4.0.i.i = add i32 %accum.sroa.0.010.i3, 1
  br i1 %_16.1.i.i.i.not.i, label %_ZN4core4iter6traits8iterator8Iterator4fold17h07d362543b3f3823E.exit, label %bb9.i.backedge.i

bb9.i.backedge.i:                                 ; preds = %bb3.i, %bb3.i.i.i.i
  %accum.sroa.0.010.be.i = phi i32 [ %_4.0.i.i, %bb3.i ], [ %_4.0.i15.i, %bb3.i.i.i.i ]
  %self.sroa.4.09.be.i = phi i32 [ %_16.0.i.i.i.i, %bb3.i ], [ %_41.i.i.i.i, %bb3.i.i.i.i ]
  %switch.i.i.i.i = icmp ult i32 %self.sroa.4.09.be.i, 2
  br i1 %switch.i.i.i.i, label %bb3.thread.i.loopexit, label %bb1.i.i.i.i

_ZN4core4iter6traits8iterator8Iterator4fold17h07d362543b3f3823E.exit: ; preds = %bb3.i, %start, %bb3.thread.i.loopexit
  %_4.0.i14.i = phi i32 [ %2, %bb3.thread.i.loopexit ], [ 1, %start ], [ %_4.0.i.i, %bb3.i ]
  store i32 %_4.0.i14.i, ptr %number, align 4
  ret void
}

; Function Attrs: nonlazybind
declare i32 @rust_eh_personality(...) unnamed_addr #1

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare { i32, i1 } @llvm.umul.with.overflow.i32(i32, i32) #2

; Function Attrs: nounwind nonlazybind uwtable
declare noundef i64 @get_global_id(i32 noundef) unnamed_addr #0

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nonlazybind "target-cpu"="x86-64" }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nounwind }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
!4 = !{!"branch_weights", !"expected", i32 1, i32 2000}
