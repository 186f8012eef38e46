; The host says "no scale" by passing the same buffer twice, and "no bias" by passing null.
; Expected values: by reasoning.
;
; Source (OpenCL C, clang 22 -O2):
;   kernel void k(global const float *x, global const float *scale, global const float *bias, global float *out) {
;     size_t i = get_global_id(0);
;     out[i] = (scale != x ? x[i] * scale[i] : x[i]) + (bias ? bias[i] : 0.5f);
;   }
;
; entry: k
; global: 3
; set x = f32:2,3,4
; set out = zeros:12
; set scale = same:x
; set bias = null
; expect out = f32:2.5,3.5,4.5
; entry: k
; global: 3
; set x = f32:2,3,4
; set scale = f32:10,20,30
; set bias = f32:1,2,3
; set out = zeros:12
; expect out = f32:21,62,123
target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir"

define dso_local spir_kernel void @k(ptr addrspace(1) noundef readonly align 4 captures(address) %x, ptr addrspace(1) noundef readonly align 4 captures(address) %scale, ptr addrspace(1) noundef readonly align 4 captures(address) %bias, ptr addrspace(1) noundef writeonly align 4 captures(none) %out) local_unnamed_addr {
entry:
  %call.i = tail call spir_func i32 @_Z13get_global_idj(i32 noundef 0)
  %cmp.not.i = icmp eq ptr addrspace(1) %scale, %x
  %arrayidx2.i = getelementptr inbounds nuw float, ptr addrspace(1) %x, i32 %call.i
  %0 = load float, ptr addrspace(1) %arrayidx2.i, align 4
  br i1 %cmp.not.i, label %cond.end.i, label %cond.true.i

cond.true.i:
  %arrayidx1.i = getelementptr inbounds nuw float, ptr addrspace(1) %scale, i32 %call.i
  %1 = load float, ptr addrspace(1) %arrayidx1.i, align 4
  %mul.i = fmul float %0, %1
  br label %cond.end.i

cond.end.i:
  %cond.i = phi float [ %mul.i, %cond.true.i ], [ %0, %entry ]
  %tobool.not.i = icmp eq ptr addrspace(1) %bias, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  br i1 %tobool.not.i, label %__clang_ocl_kern_imp_k.exit, label %cond.true3.i

cond.true3.i:
  %arrayidx4.i = getelementptr inbounds nuw float, ptr addrspace(1) %bias, i32 %call.i
  %2 = load float, ptr addrspace(1) %arrayidx4.i, align 4
  br label %__clang_ocl_kern_imp_k.exit

__clang_ocl_kern_imp_k.exit:
  %cond7.i = phi float [ %2, %cond.true3.i ], [ 5.000000e-01, %cond.end.i ]
  %add.i = fadd float %cond.i, %cond7.i
  %arrayidx8.i = getelementptr inbounds nuw float, ptr addrspace(1) %out, i32 %call.i
  store float %add.i, ptr addrspace(1) %arrayidx8.i, align 4
  ret void
}

declare dso_local spir_func i32 @_Z13get_global_idj(i32 noundef) local_unnamed_addr

