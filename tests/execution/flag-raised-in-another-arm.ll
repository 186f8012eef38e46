; Odd invocations wait for a value from their even neighbours, which are in the other arm of a branch.
; Expected values: each even invocation stores its number plus 10, and the next one twice that.
;
; entry: k
; global: 8
; local: 8
; set flags = zeros:32
; set out = zeros:32
; expect out = i32:10,20,12,24,14,28,16,32
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %flags, ptr %out) {
entry:
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %even = and i32 %id, -2
  %flag = getelementptr i32, ptr %flags, i32 %even
  %message = getelementptr i32, ptr %out, i32 %even
  %is_odd = icmp ne i32 %id, %even
  br i1 %is_odd, label %wait, label %send

wait:
  %seen = load atomic i32, ptr %flag acquire, align 4
  %is_down = icmp eq i32 %seen, 0
  br i1 %is_down, label %wait, label %receive

receive:
  %value = load i32, ptr %message, align 4
  %twice = shl i32 %value, 1
  %own = getelementptr i32, ptr %out, i32 %id
  store i32 %twice, ptr %own, align 4
  ret void

send:
  %sent = add i32 %id, 10
  store i32 %sent, ptr %message, align 4
  store atomic i32 1, ptr %flag release, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
