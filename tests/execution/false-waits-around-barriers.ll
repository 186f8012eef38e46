; Two loops look like waits, but each invocation counts in a place of its own. After the barriers only some go on to the
; second, and the others must not end the group early.
; Expected values: a count passes 2 in the first loop, and 5 in the second.
;
; Source (OpenCL C, clang 14 -O2):
;   kernel void k(global int *counts, global int *out) {
;     int l = get_local_id(0);
;     while (atomic_inc(&counts[l]) < 2) {}
;     atomic_inc(&counts[16]);
;     barrier(CLK_GLOBAL_MEM_FENCE);
;     barrier(CLK_GLOBAL_MEM_FENCE);
;     if (l < 4)
;       while (atomic_inc(&counts[l]) < 5) {}
;     out[l] = l;
;   }
;
; entry: k
; global: 16
; local: 16
; set counts = zeros:68
; set out = zeros:64
; expect counts = i32:6,6,6,6,3,3,3,3,3,3,3,3,3,3,3,3,16
; expect out = i32:0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15

target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir"

define spir_kernel void @k(i32 addrspace(1)* %counts, i32 addrspace(1)* %out) {
entry:
  %call = call spir_func i32 @_Z12get_local_idj(i32 0)
  %arrayidx = getelementptr inbounds i32, i32 addrspace(1)* %counts, i32 %call
  br label %while.cond

while.cond:
  %call1 = call spir_func i32 @_Z10atomic_incPU3AS1Vi(i32 addrspace(1)* %arrayidx)
  %cmp = icmp slt i32 %call1, 2
  br i1 %cmp, label %while.cond, label %while.end

while.end:
  %arrayidx2 = getelementptr inbounds i32, i32 addrspace(1)* %counts, i32 16
  %call3 = call spir_func i32 @_Z10atomic_incPU3AS1Vi(i32 addrspace(1)* %arrayidx2)
  call spir_func void @_Z7barrierj(i32 2)
  call spir_func void @_Z7barrierj(i32 2)
  %cmp4 = icmp slt i32 %call, 4
  br i1 %cmp4, label %while.cond5, label %if.end

while.cond5:
  %call7 = call spir_func i32 @_Z10atomic_incPU3AS1Vi(i32 addrspace(1)* %arrayidx)
  %cmp8 = icmp slt i32 %call7, 5
  br i1 %cmp8, label %while.cond5, label %if.end

if.end:
  %arrayidx13 = getelementptr inbounds i32, i32 addrspace(1)* %out, i32 %call
  store i32 %call, i32 addrspace(1)* %arrayidx13, align 4
  ret void
}

declare spir_func i32 @_Z12get_local_idj(i32)

declare spir_func i32 @_Z10atomic_incPU3AS1Vi(i32 addrspace(1)*)

declare spir_func void @_Z7barrierj(i32)
