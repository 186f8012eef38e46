; Every thread of a block adds one to a float with atomicAdd, which clang writes as a seq_cst atomicrmw fadd. Each
; partial sum is exact, so the order does not matter.
; Expected values: arithmetic (64 times 1).
;
; Source (CUDA, clang 22 -O2 with the toolkit's headers, for sm_75):
;   extern "C" __global__ void k(float *sum) { atomicAdd(sum, 1.0f); }
;
; entry: k
; global: 64
; local: 64
; set 0 = zeros:4
; expect 0 = f32:64
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define dso_local ptx_kernel void @k(ptr noundef captures(none) %0) local_unnamed_addr {
  %2 = atomicrmw fadd ptr %0, float 1.000000e+00 seq_cst, align 4
  ret void
}

