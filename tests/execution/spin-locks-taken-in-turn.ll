; The optimiser makes the step an addition of what the poll gave, so the loop can stay on one lock, and waits.
; Expected values: the sum of the ids, and locks that are free again.
;
; Source (OpenCL C, clang 14 -O2):
;   kernel void k(global int *locks, global int *sum, int n) {
;     for (int i = 0; i < n;)
;       if (atomic_xchg(&locks[i], 1) == 0) i++;
;     mem_fence(CLK_GLOBAL_MEM_FENCE);
;     *sum += get_local_id(0);
;     mem_fence(CLK_GLOBAL_MEM_FENCE);
;     atomic_xchg(&locks[1], 0);
;     atomic_xchg(&locks[0], 0);
;   }
;
; entry: k
; global: 8
; local: 8
; set locks = zeros:8
; set sum = i32:0
; set n = i32:2
; expect locks = i32:0,0
; expect sum = i32:28

target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir"

define spir_kernel void @k(i32 addrspace(1)* %locks, i32 addrspace(1)* %sum, i32 %n) {
entry:
  %cmp12 = icmp sgt i32 %n, 0
  br i1 %cmp12, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  call spir_func void @_Z9mem_fencej(i32 2)
  %call2 = call spir_func i32 @_Z12get_local_idj(i32 0)
  %0 = load i32, i32 addrspace(1)* %sum, align 4
  %add = add i32 %0, %call2
  store i32 %add, i32 addrspace(1)* %sum, align 4
  call spir_func void @_Z9mem_fencej(i32 2)
  %arrayidx3 = getelementptr inbounds i32, i32 addrspace(1)* %locks, i32 1
  %call4 = call spir_func i32 @_Z11atomic_xchgPU3AS1Vii(i32 addrspace(1)* %arrayidx3, i32 0)
  %call6 = call spir_func i32 @_Z11atomic_xchgPU3AS1Vii(i32 addrspace(1)* %locks, i32 0)
  ret void

for.body:
  %i.013 = phi i32 [ %spec.select, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds i32, i32 addrspace(1)* %locks, i32 %i.013
  %call = call spir_func i32 @_Z11atomic_xchgPU3AS1Vii(i32 addrspace(1)* %arrayidx, i32 1)
  %cmp1 = icmp eq i32 %call, 0
  %inc = zext i1 %cmp1 to i32
  %spec.select = add nuw nsw i32 %i.013, %inc
  %cmp = icmp slt i32 %spec.select, %n
  br i1 %cmp, label %for.body, label %for.cond.cleanup
}

declare spir_func i32 @_Z11atomic_xchgPU3AS1Vii(i32 addrspace(1)*, i32)

declare spir_func void @_Z9mem_fencej(i32)

declare spir_func i32 @_Z12get_local_idj(i32)
