; Threads of one block make different numbers of seq_cst integer atomic adds, then each marks itself done. An ordered
; atomic is no barrier: every thread must finish.
; Expected values: the source run on the host, one thread for each CUDA thread.
;
; Source (CUDA, clang 22 -O2 with the toolkit's headers, for sm_75):
;   extern "C" __global__ void k(const int *passes, int *count, int *done) {
;     for (int i = 0; i < passes[threadIdx.x]; i++) atomicAdd(count, 1);
;     done[threadIdx.x] = 1;
;   }
;
; entry: k
; global: 32
; local: 32
; set 0 = i32:3,3,3,3,3,3,3,3,5,5,5,5,5,5,5,5,1,1,1,1,1,1,1,1,0,0,0,0,0,0,0,0
; set 1 = zeros:4
; set 2 = zeros:128
; expect 1 = i32:72
; expect 2 = i32:1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define dso_local ptx_kernel void @k(ptr noundef readonly captures(none) %0, ptr noundef captures(none) %1, ptr noundef writeonly captures(none) %2) local_unnamed_addr {
  %4 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %5 = zext nneg i32 %4 to i64
  %6 = getelementptr inbounds nuw i32, ptr %0, i64 %5
  %7 = load i32, ptr %6, align 4
  %8 = icmp sgt i32 %7, 0
  br i1 %8, label %11, label %9

9:
  %10 = getelementptr inbounds nuw i32, ptr %2, i64 %5
  store i32 1, ptr %10, align 4
  ret void

11:
  %12 = phi i32 [ %14, %11 ], [ 0, %3 ]
  %13 = atomicrmw add ptr %1, i32 1 seq_cst, align 4
  %14 = add nuw nsw i32 %12, 1
  %15 = load i32, ptr %6, align 4
  %16 = icmp slt i32 %14, %15
  br i1 %16, label %11, label %9
}

declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x()

