; The vectoriser guards its loop with an overlap test, and the two parameters do overlap.
; Expected values: a native run.
;
; Source (C, clang 22 -O2):
;   void k(int *d, const int *s, int n) { for (int i = 0; i < n; i++) d[i + 1] = s[i] + 1; }
;
; entry: k
; set d = zeros:160
; set n = i32:32
; set s = same:d
; expect d = i32:0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define dso_local void @k(ptr noundef writeonly captures(none) %d, ptr noundef readonly captures(none) %s, i32 noundef %n) local_unnamed_addr {
entry:
  %s11 = ptrtoint ptr %s to i64
  %d10 = ptrtoint ptr %d to i64
  %cmp7 = icmp sgt i32 %n, 0
  br i1 %cmp7, label %for.body.preheader, label %for.cond.cleanup

for.body.preheader:
  %wide.trip.count = zext nneg i32 %n to i64
  %min.iters.check = icmp ult i32 %n, 8
  br i1 %min.iters.check, label %for.body.preheader13, label %vector.memcheck

vector.memcheck:
  %0 = add i64 %d10, 4
  %1 = sub i64 %0, %s11
  %diff.check = icmp ult i64 %1, 32
  br i1 %diff.check, label %for.body.preheader13, label %vector.ph

vector.ph:
  %n.vec = and i64 %wide.trip.count, 2147483640
  br label %vector.body

vector.body:
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %2 = getelementptr inbounds nuw i32, ptr %s, i64 %index
  %3 = getelementptr inbounds nuw i8, ptr %2, i64 16
  %wide.load = load <4 x i32>, ptr %2, align 4
  %wide.load12 = load <4 x i32>, ptr %3, align 4
  %4 = add nsw <4 x i32> %wide.load, splat (i32 1)
  %5 = add nsw <4 x i32> %wide.load12, splat (i32 1)
  %6 = getelementptr inbounds nuw i32, ptr %d, i64 %index
  %7 = getelementptr inbounds nuw i8, ptr %6, i64 4
  %8 = getelementptr inbounds nuw i8, ptr %6, i64 20
  store <4 x i32> %4, ptr %7, align 4
  store <4 x i32> %5, ptr %8, align 4
  %index.next = add nuw i64 %index, 8
  %9 = icmp eq i64 %index.next, %n.vec
  br i1 %9, label %middle.block, label %vector.body

middle.block:
  %cmp.n = icmp eq i64 %n.vec, %wide.trip.count
  br i1 %cmp.n, label %for.cond.cleanup, label %for.body.preheader13

for.body.preheader13:
  %indvars.iv.ph = phi i64 [ 0, %vector.memcheck ], [ 0, %for.body.preheader ], [ %n.vec, %middle.block ]
  %xtraiter = and i64 %wide.trip.count, 3
  %lcmp.mod.not = icmp eq i64 %xtraiter, 0
  br i1 %lcmp.mod.not, label %for.body.prol.loopexit, label %for.body.prol

for.body.prol:
  %indvars.iv.prol = phi i64 [ %indvars.iv.next.prol, %for.body.prol ], [ %indvars.iv.ph, %for.body.preheader13 ]
  %prol.iter = phi i64 [ %prol.iter.next, %for.body.prol ], [ 0, %for.body.preheader13 ]
  %arrayidx.prol = getelementptr inbounds nuw i32, ptr %s, i64 %indvars.iv.prol
  %10 = load i32, ptr %arrayidx.prol, align 4
  %add.prol = add nsw i32 %10, 1
  %indvars.iv.next.prol = add nuw nsw i64 %indvars.iv.prol, 1
  %arrayidx3.prol = getelementptr inbounds nuw i32, ptr %d, i64 %indvars.iv.next.prol
  store i32 %add.prol, ptr %arrayidx3.prol, align 4
  %prol.iter.next = add i64 %prol.iter, 1
  %prol.iter.cmp.not = icmp eq i64 %prol.iter.next, %xtraiter
  br i1 %prol.iter.cmp.not, label %for.body.prol.loopexit, label %for.body.prol

for.body.prol.loopexit:
  %indvars.iv.unr = phi i64 [ %indvars.iv.ph, %for.body.preheader13 ], [ %indvars.iv.next.prol, %for.body.prol ]
  %11 = sub nsw i64 %indvars.iv.ph, %wide.trip.count
  %12 = icmp ugt i64 %11, -4
  br i1 %12, label %for.cond.cleanup, label %for.body

for.cond.cleanup:
  ret void

for.body:
  %indvars.iv = phi i64 [ %indvars.iv.next.3, %for.body ], [ %indvars.iv.unr, %for.body.prol.loopexit ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %s, i64 %indvars.iv
  %13 = load i32, ptr %arrayidx, align 4
  %add = add nsw i32 %13, 1
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %arrayidx3 = getelementptr inbounds nuw i32, ptr %d, i64 %indvars.iv.next
  store i32 %add, ptr %arrayidx3, align 4
  %arrayidx.1 = getelementptr inbounds nuw i32, ptr %s, i64 %indvars.iv.next
  %14 = load i32, ptr %arrayidx.1, align 4
  %add.1 = add nsw i32 %14, 1
  %indvars.iv.next.1 = add nuw nsw i64 %indvars.iv, 2
  %arrayidx3.1 = getelementptr inbounds nuw i32, ptr %d, i64 %indvars.iv.next.1
  store i32 %add.1, ptr %arrayidx3.1, align 4
  %arrayidx.2 = getelementptr inbounds nuw i32, ptr %s, i64 %indvars.iv.next.1
  %15 = load i32, ptr %arrayidx.2, align 4
  %add.2 = add nsw i32 %15, 1
  %indvars.iv.next.2 = add nuw nsw i64 %indvars.iv, 3
  %arrayidx3.2 = getelementptr inbounds nuw i32, ptr %d, i64 %indvars.iv.next.2
  store i32 %add.2, ptr %arrayidx3.2, align 4
  %arrayidx.3 = getelementptr inbounds nuw i32, ptr %s, i64 %indvars.iv.next.2
  %16 = load i32, ptr %arrayidx.3, align 4
  %add.3 = add nsw i32 %16, 1
  %indvars.iv.next.3 = add nuw nsw i64 %indvars.iv, 4
  %arrayidx3.3 = getelementptr inbounds nuw i32, ptr %d, i64 %indvars.iv.next.3
  store i32 %add.3, ptr %arrayidx3.3, align 4
  %exitcond.not.3 = icmp eq i64 %indvars.iv.next.3, %wide.trip.count
  br i1 %exitcond.not.3, label %for.cond.cleanup, label %for.body
}

