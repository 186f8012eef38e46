; What NVIDIA's own headers and samples count on.
;
; A shuffle reads zero from a lane that is outside its mask, and elsewhere.
; entry: beyond_the_mask
; global: 8
; local: 8
; set data = u32:1,2,3,4,5,6,7,8
; expect data = u32:4,6,3,4,5,6,7,8
;
; One lane of the second warp waits for the first warp's store, and a shuffle passes that on to its other lanes.
; entry: acquired_by_one
; global: 34
; local: 34
; set data = u32:0,0,0,0
; expect data = u32:1,42,42,42
;
; The plain load that starts a loop of exchanges is no race.
; entry: first_guess
; global: 8
; local: 4
; set data = u32:1
; expect data = u32:6561
;
; Nor is it at a constant address, or when its bits are cast by a call.
; entry: shared_guess
; global: 4
; local: 4
; set data = f32:0
; expect data = f32:81

; One lane's elements are loaded by others, and then overwritten.
; entry: staged_matrix
; global: 32
; local: 32
; set data = zeros:16
; expect data = f64:31,30

; Asynchronous copies: a whole one, one whose source is short, and one that is told to ignore its source.
; entry: copies
; set data = u32:1,2,3,4,0x11223344,6,7,8
; set size = u32:3
; expect data = u32:1,2,3,4,0x223344,0,0,8
;
; Constant expressions. ~ gives an unsigned number, and a remainder takes its operands as such.
; entry: expressions
; set data = zeros:32
; expect data = i32:0xea,19,-4,15,-3,5,1,6
;
; An "n" operand is part of the text, and WARP_SZ is a number.
; entry: immediates
; set data = zeros:16
; expect data = i32:0,-2,31,16

; What does not depend on the clock is compared.
; entry: timed
; set data = u32:3,0,0,0
; expect data = u32:9,_,_,_
;
; A destructor frees what it may own.
; entry: nothing_to_free
; set data = u32:0
; expect data = u32:1
;
; entry: not_a_number
; set data = f32:0
; expect data = f32:nan
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [32 x double] undef
@stage = internal addrspace(3) global [8 x i32] undef, align 16
@empty = private constant [1 x i8] zeroinitializer

define ptx_kernel void @beyond_the_mask(ptr %data) {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_named = icmp ult i32 %lane, 4
  br i1 %is_named, label %add, label %done
add:
  %at = getelementptr i32, ptr %data, i32 %lane
  %own = load i32, ptr %at
  %other = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 15, i32 %own, i32 2, i32 31)
  %sum = add i32 %own, %other
  store i32 %sum, ptr %at
  br label %done
done:
  ret void
}

define ptx_kernel void @acquired_by_one(ptr %data) {
entry:
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %message = getelementptr i32, ptr %data, i32 1
  switch i32 %id, label %done [i32 0, label %send  i32 32, label %wait  i32 33, label %receive]
send:
  store i32 42, ptr %message
  store atomic i32 1, ptr %data release, align 4
  br label %done
wait:
  %flag = load atomic i32, ptr %data acquire, align 4
  %is_sent = icmp ne i32 %flag, 0
  br i1 %is_sent, label %receive, label %wait
receive:
  %first = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 3, i32 %id, i32 0, i32 31)
  %lane = sub i32 %id, %first
  %got = load i32, ptr %message
  %at = getelementptr [2 x i32], ptr %data, i32 1, i32 %lane
  store i32 %got, ptr %at
  br label %done
done:
  ret void
}

define ptx_kernel void @first_guess(ptr %data) {
entry:
  %guess = load i32, ptr %data
  br label %try
try:
  %old = phi i32 [%guess, %entry], [%seen, %try]
  %new = mul i32 %old, 3
  %outcome = cmpxchg ptr %data, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue {i32, i1} %outcome, 0
  %is_done = icmp eq i32 %seen, %old
  br i1 %is_done, label %done, label %try
done:
  ret void
}

define ptx_kernel void @shared_guess(ptr %data) {
entry:
  store float 1.0, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @stage, i32 1)
  call void @llvm.nvvm.bar.warp.sync(i32 15)
  br label %try
try:
  %guess = load float, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @stage, i32 1)
  %product = fmul float %guess, 3.0
  %old = call i32 @__nv_float_as_int(float %guess)
  %new = call i32 @__nv_float_as_int(float %product)
  %outcome = cmpxchg ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(3) @stage to ptr), i32 4), i32 %old, i32 %new monotonic monotonic
  %is_done = extractvalue {i32, i1} %outcome, 1
  br i1 %is_done, label %done, label %try
done:
  call void @llvm.nvvm.bar.warp.sync(i32 15)
  %total = load float, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @stage, i32 1)
  store float %total, ptr %data
  ret void
}

define ptx_kernel void @staged_matrix(ptr %data) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %number = uitofp i32 %id to double
  %opposite = xor i32 %id, 31
  %place = getelementptr double, ptr addrspace(3) @tile, i32 %opposite
  store double %number, ptr addrspace(3) %place
  %element = call double @llvm.nvvm.wmma.m8n8k4.load.a.row.f64.p3(ptr addrspace(3) @tile)
  store double -1.0, ptr addrspace(3) %place
  %is_wanted = fcmp oge double %element, 30.0
  br i1 %is_wanted, label %keep, label %done
keep:
  %rank = fsub double 31.0, %element
  %index = fptoui double %rank to i32
  %result = getelementptr double, ptr %data, i32 %index
  store double %element, ptr %result
  br label %done
done:
  ret void
}

define ptx_kernel void @copies(ptr addrspace(1) %data, i32 %size) {
  store i32 -1, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @stage, i32 5)
  call void @llvm.nvvm.cp.async.cg.shared.global.16(ptr addrspace(3) @stage, ptr addrspace(1) %data)
  call void asm sideeffect "{ .reg .pred p; setp.ne.u32 p, $2, 0; cp.async.ca.shared.global [$0+16], [$1+16], 8, $2; cp.async.ca.shared.global [$0+24], [$1+24], 4, p; cp.async.commit_group; cp.async.wait_group 0; }", "l,l,r,~{memory}"(ptr addrspace(3) @stage, ptr addrspace(1) %data, i32 %size)
  %copied = load [7 x i32], ptr addrspace(3) @stage
  store [7 x i32] %copied, ptr addrspace(1) %data
  ret void
}

define ptx_kernel void @expressions(ptr %data) {
  call void asm sideeffect "st.v4.u32 [$0], {(0xf0 & 0xcc) | 0xaa, 1 + 2 * 3 - 4 << 2 ^ 31, -8 >> 1, ~0 >> 60};", "l,~{memory}"(ptr %data)
  call void asm sideeffect "st.v4.u32 [$0 + 32 - 8 - 8], {-7 / 2, -1 % 10, -1 < 0 && -1 > 0U || !5, (.s64)~0 >= 0 ? 5 : 6};", "l,~{memory}"(ptr %data)
  ret void
}

define ptx_kernel void @immediates(ptr %data) {
  call void asm sideeffect "st.u32 [$0+$1], $2>>1; st.u32 [$0+4+$1], WARP_SZ-1; st.u32 [$0+$1*3], $1<<2;", "l,n,n,~{memory}"(ptr %data, i32 4, i32 -4)
  ret void
}

define ptx_kernel void @timed(ptr %data) {
  %start = call i32 @llvm.nvvm.read.ptx.sreg.clock()
  %x = load i32, ptr %data
  %square = mul i32 %x, %x
  %end = call i64 asm sideeffect "mov.u64 $0, %clock64;", "=l"()
  call void asm sideeffect "st.v2.u32 [$0], {$1, $2}; st.u64 [$0+8], $3;", "l,r,r,l,~{memory}"(ptr %data, i32 %square, i32 %start, i64 %end)
  ret void
}

define ptx_kernel void @nothing_to_free(ptr %data) {
  call void @free(ptr null)
  call void @_ZdlPvm(ptr null, i64 4)
  call void @_ZdaPvSt11align_val_t(ptr null, i64 64)
  store i32 1, ptr %data
  ret void
}

define ptx_kernel void @not_a_number(ptr %data) {
  %nan = call float @_ZL4nanfPKc(ptr @empty)
  store float %nan, ptr %data
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.shfl.sync.down.i32(i32, i32, i32, i32)
declare i32 @llvm.nvvm.shfl.sync.idx.i32(i32, i32, i32, i32)
declare void @llvm.nvvm.cp.async.cg.shared.global.16(ptr addrspace(3), ptr addrspace(1))
declare i32 @llvm.nvvm.read.ptx.sreg.clock()
declare void @free(ptr)
declare void @_ZdlPvm(ptr, i64)
declare float @_ZL4nanfPKc(ptr)
declare void @_ZdaPvSt11align_val_t(ptr, i64)
declare i32 @__nv_float_as_int(float)
declare void @llvm.nvvm.bar.warp.sync(i32)
declare double @llvm.nvvm.wmma.m8n8k4.load.a.row.f64.p3(ptr addrspace(3))
