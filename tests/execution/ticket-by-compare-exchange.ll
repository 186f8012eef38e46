; Each invocation takes a ticket in a retry loop and marks it, so every slot is marked once in any order.
; Expected values: by reasoning.
;
; Source (OpenCL C, clang 22 -O2):
;   kernel void k(volatile global int *next, global int *taken) {
;     int old;
;     do old = atomic_add(next, 0); while (atomic_cmpxchg(next, old, old + 1) != old);
;     atomic_inc(taken + old);
;   }
;
; entry: k
; global: 16
; set next = i32:0
; set taken = zeros:64
; expect next = i32:16
; expect taken = i32:1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1
target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir"

define dso_local spir_kernel void @k(ptr addrspace(1) noundef align 4 %next, ptr addrspace(1) noundef align 4 %taken) local_unnamed_addr {
entry:
  br label %do.body.i

do.body.i:
  %call.i = tail call spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1) noundef align 4 %next, i32 noundef 0)
  %add.i = add nsw i32 %call.i, 1
  %call1.i = tail call spir_func i32 @_Z14atomic_cmpxchgPU3AS1Viii(ptr addrspace(1) noundef align 4 %next, i32 noundef %call.i, i32 noundef %add.i)
  %cmp.not.i = icmp eq i32 %call1.i, %call.i
  br i1 %cmp.not.i, label %__clang_ocl_kern_imp_k.exit, label %do.body.i

__clang_ocl_kern_imp_k.exit:
  %add.ptr.i = getelementptr inbounds i32, ptr addrspace(1) %taken, i32 %call.i
  %call2.i = tail call spir_func i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1) noundef %add.ptr.i)
  ret void
}

declare dso_local spir_func i32 @_Z10atomic_addPU3AS1Vii(ptr addrspace(1) noundef, i32 noundef) local_unnamed_addr

declare dso_local spir_func i32 @_Z14atomic_cmpxchgPU3AS1Viii(ptr addrspace(1) noundef, i32 noundef, i32 noundef) local_unnamed_addr

declare dso_local spir_func i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1) noundef) local_unnamed_addr

