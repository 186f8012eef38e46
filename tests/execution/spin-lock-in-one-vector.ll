; Every invocation adds its number under one lock. The source has the critical section inside the loop, as code for
; lockstep devices does, and LLVM has moved it out.
; Expected values: the sum of 0 to 31, and a lock that is free.
;
; Source (CUDA, clang 22 -O2):
;   for (bool done = false; !done;)
;     if (try_lock(lock)) { *sum += threadIdx.x; unlock(lock); done = true; }
;
; entry: k
; global: 32
; local: 32
; set lock = zeros:4
; set sum = zeros:4
; expect lock = i32:0
; expect sum = i32:496
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %lock, ptr %sum) {
entry:
  br label %wait

wait:
  %pair = cmpxchg ptr %lock, i32 0, i32 1 acquire monotonic, align 4
  %has_lock = extractvalue { i32, i1 } %pair, 1
  br i1 %has_lock, label %work, label %wait

work:
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %old = load i32, ptr %sum, align 4
  %new = add i32 %old, %id
  store i32 %new, ptr %sum, align 4
  store atomic i32 0, ptr %lock release, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
