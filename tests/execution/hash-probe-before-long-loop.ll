; A loop that tries another slot on each trip is no wait. Taken for one, it would run the long loop once for each length
; of probe, which is more passes than lavapipe 22 allows.
; Expected values: a model of the source in Python.
;
; Source (OpenCL C, clang 14 -O2):
;   kernel void k(global int *table, global uint *out, int n) {
;     uint x = get_local_id(0);
;     for (int slot = 0; atomic_cmpxchg(&table[slot], 0, 1); slot++) {}
;     for (int i = 0; i < n; i++) x = x * 1664525 + (x >> 7) + 1;
;     out[get_local_id(0)] = x;
;     atomic_inc(&table[8]);
;   }
;
; entry: k
; global: 8
; local: 8
; set table = zeros:36
; set out = zeros:32
; set n = i32:10000
; expect table = i32:1,1,1,1,1,1,1,1,8
; expect out = u32:400708388,2186433915,2486340666,4050558841,422083695,898400550,4271227984,2839065448

target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir"

define spir_kernel void @k(i32 addrspace(1)* %table, i32 addrspace(1)* %out, i32 %n) {
entry:
  br label %for.cond

for.cond:
  %slot.0 = phi i32 [ 0, %entry ], [ %inc, %for.cond ]
  %arrayidx = getelementptr inbounds i32, i32 addrspace(1)* %table, i32 %slot.0
  %call1 = call spir_func i32 @_Z14atomic_cmpxchgPU3AS1Viii(i32 addrspace(1)* %arrayidx, i32 0, i32 1)
  %tobool.not = icmp eq i32 %call1, 0
  %inc = add nuw nsw i32 %slot.0, 1
  br i1 %tobool.not, label %for.cond2.preheader, label %for.cond

for.cond2.preheader:
  %call = call spir_func i32 @_Z12get_local_idj(i32 0)
  %cmp21 = icmp sgt i32 %n, 0
  br i1 %cmp21, label %for.body4, label %for.cond.cleanup3

for.cond.cleanup3:
  %x.0.lcssa = phi i32 [ %call, %for.cond2.preheader ], [ %add5, %for.body4 ]
  %arrayidx10 = getelementptr inbounds i32, i32 addrspace(1)* %out, i32 %call
  store i32 %x.0.lcssa, i32 addrspace(1)* %arrayidx10, align 4
  %arrayidx11 = getelementptr inbounds i32, i32 addrspace(1)* %table, i32 8
  %call12 = call spir_func i32 @_Z10atomic_incPU3AS1Vi(i32 addrspace(1)* %arrayidx11)
  ret void

for.body4:
  %i.023 = phi i32 [ %inc7, %for.body4 ], [ 0, %for.cond2.preheader ]
  %x.022 = phi i32 [ %add5, %for.body4 ], [ %call, %for.cond2.preheader ]
  %mul = mul i32 %x.022, 1664525
  %shr = lshr i32 %x.022, 7
  %add = add nuw nsw i32 %shr, 1
  %add5 = add i32 %add, %mul
  %inc7 = add nuw nsw i32 %i.023, 1
  %cmp = icmp slt i32 %inc7, %n
  br i1 %cmp, label %for.body4, label %for.cond.cleanup3
}

declare spir_func i32 @_Z12get_local_idj(i32)

declare spir_func i32 @_Z14atomic_cmpxchgPU3AS1Viii(i32 addrspace(1)*, i32, i32)

declare spir_func i32 @_Z10atomic_incPU3AS1Vi(i32 addrspace(1)*)
