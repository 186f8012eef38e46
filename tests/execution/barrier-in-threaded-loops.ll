; The optimiser joins the two tests of the leader, which makes two loops of one. The leader goes round the outer and the
; rest round the inner, and all must still meet at the barriers.
; Expected values: each of the four jobs is done once.
;
; Source (OpenCL C, clang 14 -O2):
;   kernel void k(global int *out, global int *head) {
;     local int job;
;     int l = get_local_id(0);
;     for (;;) {
;       if (l == 0) job = atomic_inc(head);
;       barrier(CLK_LOCAL_MEM_FENCE);
;       int j = job;
;       if (j >= 4) break;
;       barrier(CLK_LOCAL_MEM_FENCE);
;       if (l == 0) out[j] += j + 1;
;     }
;   }
;
; entry: k
; global: 16
; local: 16
; set out = zeros:16
; set head = i32:0
; expect out = i32:1,2,3,4
; expect head = i32:5

target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir"

@k.job = internal unnamed_addr addrspace(3) global i32 undef, align 4

define spir_kernel void @k(i32 addrspace(1)* %out, i32 addrspace(1)* %head) {
entry:
  %call = call spir_func i32 @_Z12get_local_idj(i32 0)
  %cmp = icmp eq i32 %call, 0
  br label %for.cond

for.cond:
  br i1 %cmp, label %if.then, label %if.end.preheader

if.then:
  %call1 = call spir_func i32 @_Z10atomic_incPU3AS1Vi(i32 addrspace(1)* %head)
  store i32 %call1, i32 addrspace(3)* @k.job, align 4
  br label %if.end.preheader

if.end.preheader:
  br label %if.end

if.end:
  call spir_func void @_Z7barrierj(i32 1)
  %0 = load i32, i32 addrspace(3)* @k.job, align 4
  %cmp2 = icmp sgt i32 %0, 3
  br i1 %cmp2, label %for.end, label %if.end4

if.end4:
  call spir_func void @_Z7barrierj(i32 1)
  br i1 %cmp, label %if.then6, label %if.end

if.then6:
  %add = add nsw i32 %0, 1
  %arrayidx = getelementptr inbounds i32, i32 addrspace(1)* %out, i32 %0
  %1 = load i32, i32 addrspace(1)* %arrayidx, align 4
  %add7 = add nsw i32 %add, %1
  store i32 %add7, i32 addrspace(1)* %arrayidx, align 4
  br label %for.cond

for.end:
  ret void
}

declare spir_func i32 @_Z12get_local_idj(i32)

declare spir_func i32 @_Z10atomic_incPU3AS1Vi(i32 addrspace(1)*)

declare spir_func void @_Z7barrierj(i32)
