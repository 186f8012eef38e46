; Each group writes a partial sum with a plain store, then takes a ticket with an acquire-release atomic. The group
; with the last ticket reads every partial sum. The atomic orders the plain accesses, so there is no race, and nobody
; waits.
; Expected values: PoCL 3.1 (as OpenCL C 3.0) and Python; they agree.
;
; Source (OpenCL C 2.0, clang 22 -O2 for spir64):
;   kernel void k(global const int *in, global int *partial, global atomic_int *done, global int *total) {
;     if (get_local_id(0) != 0) return;
;     int group = get_group_id(0), groups = get_num_groups(0), sum = 0;
;     for (int i = 0; i < 4; i++) sum += in[4 * group + i];
;     partial[group] = sum;
;     if (atomic_fetch_add_explicit(done, 1, memory_order_acq_rel, memory_scope_device) != groups - 1) return;
;     sum = 0;
;     for (int i = 0; i < groups; i++) sum += (i + 1) * partial[i];
;     *total = sum;
;   }
;
; entry: k
; global: 20
; local: 4
; set 0 = i32:-19,18,55,-9,28,65,1,38,-26,11,48,-16,21,58,-6,31,68,4,41,-23
; set 1 = zeros:20
; set 2 = zeros:4
; set 3 = zeros:4
; expect 1 = i32:45,132,17,104,90
; expect 2 = i32:5
; expect 3 = i32:1226
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

define dso_local spir_kernel void @k(ptr addrspace(1) noundef readonly align 4 captures(none) %0, ptr addrspace(1) noundef align 4 captures(none) %1, ptr addrspace(1) noundef align 4 %2, ptr addrspace(1) noundef writeonly align 4 captures(none) %3) local_unnamed_addr {
  %5 = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0)
  %6 = icmp eq i64 %5, 0
  br i1 %6, label %7, label %37

7:
  %8 = tail call spir_func i64 @_Z12get_group_idj(i32 noundef 0)
  %9 = trunc i64 %8 to i32
  %10 = shl nsw i32 %9, 2
  %11 = sext i32 %10 to i64
  %12 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %11
  %13 = load <4 x i32>, ptr addrspace(1) %12, align 4
  %14 = tail call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %13)
  %15 = tail call spir_func i64 @_Z14get_num_groupsj(i32 noundef 0)
  %16 = trunc i64 %15 to i32
  %17 = sext i32 %9 to i64
  %18 = getelementptr inbounds i32, ptr addrspace(1) %1, i64 %17
  store i32 %14, ptr addrspace(1) %18, align 4
  %19 = addrspacecast ptr addrspace(1) %2 to ptr addrspace(4)
  %20 = tail call spir_func i32 @_Z25atomic_fetch_add_explicitPU3AS4VU7_Atomicii12memory_order12memory_scope(ptr addrspace(4) noundef %19, i32 noundef 1, i32 noundef 4, i32 noundef 2)
  %21 = add nsw i32 %16, -1
  %22 = icmp eq i32 %20, %21
  br i1 %22, label %23, label %37

23:
  %24 = icmp sgt i32 %16, 0
  br i1 %24, label %27, label %25

25:
  %26 = phi i32 [ 0, %23 ], [ %35, %27 ]
  store i32 %26, ptr addrspace(1) %3, align 4
  br label %37

27:
  %28 = phi i32 [ %30, %27 ], [ 0, %23 ]
  %29 = phi i32 [ %35, %27 ], [ 0, %23 ]
  %30 = add nuw nsw i32 %28, 1
  %31 = zext nneg i32 %28 to i64
  %32 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %31
  %33 = load i32, ptr addrspace(1) %32, align 4
  %34 = mul nsw i32 %33, %30
  %35 = add nsw i32 %34, %29
  %36 = icmp slt i32 %30, %16
  br i1 %36, label %27, label %25

37:
  ret void
}

declare dso_local spir_func i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr

declare dso_local spir_func i64 @_Z12get_group_idj(i32 noundef) local_unnamed_addr

declare dso_local spir_func i64 @_Z14get_num_groupsj(i32 noundef) local_unnamed_addr

declare dso_local spir_func i32 @_Z25atomic_fetch_add_explicitPU3AS4VU7_Atomicii12memory_order12memory_scope(ptr addrspace(4) noundef, i32 noundef, i32 noundef, i32 noundef) local_unnamed_addr

declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)

