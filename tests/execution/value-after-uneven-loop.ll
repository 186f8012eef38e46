; A value loaded in a loop is used after it, and invocations leave on different trips.
; Expected values: a Python model.
;
; Source (OpenCL C, clang 22 -O2):
;   kernel void k(global const int *a, global int *out, int t) {
;     int i = get_global_id(0), v;
;     do v = a[i++]; while (v <= t);
;     out[get_global_id(0)] = v;
;   }
;
; entry: k
; global: 8
; set a = i32:1,2,30,4,50,6,7,80
; set out = zeros:32
; set t = i32:10
; expect out = i32:30,30,30,50,50,80,80,80
target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir"

define dso_local spir_kernel void @k(ptr addrspace(1) noundef readonly align 4 captures(none) %a, ptr addrspace(1) noundef writeonly align 4 captures(none) %out, i32 noundef %t) local_unnamed_addr {
entry:
  %call.i = tail call spir_func i32 @_Z13get_global_idj(i32 noundef 0)
  br label %do.body.i

do.body.i:
  %i.0.i = phi i32 [ %call.i, %entry ], [ %inc.i, %do.body.i ]
  %inc.i = add nsw i32 %i.0.i, 1
  %arrayidx.i = getelementptr inbounds i32, ptr addrspace(1) %a, i32 %i.0.i
  %0 = load i32, ptr addrspace(1) %arrayidx.i, align 4
  %cmp.not.i = icmp sgt i32 %0, %t
  br i1 %cmp.not.i, label %__clang_ocl_kern_imp_k.exit, label %do.body.i

__clang_ocl_kern_imp_k.exit:
  %call1.i = tail call spir_func i32 @_Z13get_global_idj(i32 noundef 0)
  %arrayidx2.i = getelementptr inbounds nuw i32, ptr addrspace(1) %out, i32 %call1.i
  store i32 %0, ptr addrspace(1) %arrayidx2.i, align 4
  ret void
}

declare dso_local spir_func i32 @_Z13get_global_idj(i32 noundef) local_unnamed_addr

