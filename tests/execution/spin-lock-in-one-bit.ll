; The compare-exchange expects a new value on each trip, yet it waits: what it expects is not what it saw.
; Expected values: the sum of the ids, and a lock that is free again.
;
; Source (OpenCL C, clang 14 -O2):
;   kernel void k(global int *word, global int *sum) {
;     int old;
;     do old = atomic_or(word, 0) & ~1; while (atomic_cmpxchg(word, old, old | 1) != old);
;     mem_fence(CLK_GLOBAL_MEM_FENCE);
;     *sum += get_local_id(0);
;     mem_fence(CLK_GLOBAL_MEM_FENCE);
;     atomic_and(word, ~1);
;   }
;
; entry: k
; global: 8
; local: 8
; set word = i32:6
; set sum = i32:0
; expect word = i32:6
; expect sum = i32:28

target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir"

define spir_kernel void @k(i32 addrspace(1)* %word, i32 addrspace(1)* %sum) {
entry:
  br label %do.body

do.body:
  %call = call spir_func i32 @_Z9atomic_orPU3AS1Vii(i32 addrspace(1)* %word, i32 0)
  %and = and i32 %call, -2
  %or = or i32 %call, 1
  %call1 = call spir_func i32 @_Z14atomic_cmpxchgPU3AS1Viii(i32 addrspace(1)* %word, i32 %and, i32 %or)
  %cmp.not = icmp eq i32 %call1, %and
  br i1 %cmp.not, label %do.end, label %do.body

do.end:
  call spir_func void @_Z9mem_fencej(i32 2)
  %call2 = call spir_func i32 @_Z12get_local_idj(i32 0)
  %0 = load i32, i32 addrspace(1)* %sum, align 4
  %add = add i32 %0, %call2
  store i32 %add, i32 addrspace(1)* %sum, align 4
  call spir_func void @_Z9mem_fencej(i32 2)
  %call3 = call spir_func i32 @_Z10atomic_andPU3AS1Vii(i32 addrspace(1)* %word, i32 -2)
  ret void
}

declare spir_func i32 @_Z9atomic_orPU3AS1Vii(i32 addrspace(1)*, i32)

declare spir_func i32 @_Z14atomic_cmpxchgPU3AS1Viii(i32 addrspace(1)*, i32, i32)

declare spir_func void @_Z9mem_fencej(i32)

declare spir_func i32 @_Z12get_local_idj(i32)

declare spir_func i32 @_Z10atomic_andPU3AS1Vii(i32 addrspace(1)*, i32)
