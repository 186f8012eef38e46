; Functions whose pointer parameters may or may not be passed by value. Each is called three times with two separate
; objects, which makes that pay, and once with one object for both. The unused frem makes it large enough to be kept.
; Expected values: a native run.

@alias = internal global ptr null

; It reads all before it writes, so both pointers go.
define internal void @swap(ptr %out, ptr %in) {
  %padding = frem <16 x float> zeroinitializer, zeroinitializer
  %in1 = getelementptr i32, ptr %in, i32 1
  %out1 = getelementptr i32, ptr %out, i32 1
  %first = load i32, ptr %in
  %second = load i32, ptr %in1
  store i32 %second, ptr %out
  store i32 %first, ptr %out1
  ret void
}

; entry: call_swap
; option: --features desktop
; set result = zeros:16
; expect result = i32:4,3,2,1
define void @call_swap(ptr %result) {
  %out = alloca <2 x i32>
  %in = alloca <2 x i32>
  %both = alloca <2 x i32>
  store <2 x i32> <i32 5, i32 6>, ptr %out
  store <2 x i32> <i32 3, i32 4>, ptr %in
  store <2 x i32> <i32 1, i32 2>, ptr %both
  call void @swap(ptr %both, ptr %both)
  call void @swap(ptr %out, ptr %in)
  call void @swap(ptr %out, ptr %in)
  call void @swap(ptr %out, ptr %in)
  %low = load <2 x i32>, ptr %out
  %high = load <2 x i32>, ptr %both
  %all = shufflevector <2 x i32> %low, <2 x i32> %high, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x i32> %all, ptr %result, align 4
  ret void
}

; The second read may see the first write.
define internal void @interleaved(ptr %out, ptr %in) {
  %padding = frem <16 x float> zeroinitializer, zeroinitializer
  %in1 = getelementptr i32, ptr %in, i32 1
  %out1 = getelementptr i32, ptr %out, i32 1
  %first = load i32, ptr %in
  store i32 %first, ptr %out1
  %second = load i32, ptr %in1
  store i32 %second, ptr %out
  ret void
}

; entry: call_interleaved
; option: --features desktop
; set result = zeros:16
; expect result = i32:4,3,1,1
define void @call_interleaved(ptr %result) {
  %out = alloca <2 x i32>
  %in = alloca <2 x i32>
  %both = alloca <2 x i32>
  store <2 x i32> <i32 5, i32 6>, ptr %out
  store <2 x i32> <i32 3, i32 4>, ptr %in
  store <2 x i32> <i32 1, i32 2>, ptr %both
  call void @interleaved(ptr %both, ptr %both)
  call void @interleaved(ptr %out, ptr %in)
  call void @interleaved(ptr %out, ptr %in)
  call void @interleaved(ptr %out, ptr %in)
  %low = load <2 x i32>, ptr %out
  %high = load <2 x i32>, ptr %both
  %all = shufflevector <2 x i32> %low, <2 x i32> %high, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x i32> %all, ptr %result, align 4
  ret void
}

; The read comes first in the text, but sees the write of the trip before.
define internal void @looped(ptr %out, ptr %in) {
  %padding = frem <16 x float> zeroinitializer, zeroinitializer
  br label %loop
loop:
  %is_first = phi i1 [ true, %0 ], [ false, %loop ]
  %old = load i32, ptr %in
  %new = mul i32 %old, 3
  store i32 %new, ptr %out
  br i1 %is_first, label %loop, label %done
done:
  ret void
}

; entry: call_looped
; option: --features desktop
; set result = zeros:16
; expect result = i32:9,6,9,2
define void @call_looped(ptr %result) {
  %out = alloca <2 x i32>
  %in = alloca <2 x i32>
  %both = alloca <2 x i32>
  store <2 x i32> <i32 5, i32 6>, ptr %out
  store <2 x i32> <i32 3, i32 4>, ptr %in
  store <2 x i32> <i32 1, i32 2>, ptr %both
  call void @looped(ptr %both, ptr %both)
  call void @looped(ptr %out, ptr %in)
  call void @looped(ptr %out, ptr %in)
  call void @looped(ptr %out, ptr %in)
  %low = load <2 x i32>, ptr %out
  %high = load <2 x i32>, ptr %both
  %all = shufflevector <2 x i32> %low, <2 x i32> %high, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x i32> %all, ptr %result, align 4
  ret void
}

; One call in the four writes nothing.
define internal void @conditional(ptr %out, ptr %in) {
  %padding = frem <16 x float> zeroinitializer, zeroinitializer
  %first = load i32, ptr %in
  %writes = icmp ne i32 %first, 1
  br i1 %writes, label %write, label %done
write:
  store i32 9, ptr %out
  br label %done
done:
  ret void
}

; entry: call_conditional
; option: --features desktop
; set result = zeros:16
; expect result = i32:9,6,1,2
define void @call_conditional(ptr %result) {
  %out = alloca <2 x i32>
  %in = alloca <2 x i32>
  %both = alloca <2 x i32>
  store <2 x i32> <i32 5, i32 6>, ptr %out
  store <2 x i32> <i32 3, i32 4>, ptr %in
  store <2 x i32> <i32 1, i32 2>, ptr %both
  call void @conditional(ptr %both, ptr %both)
  call void @conditional(ptr %out, ptr %in)
  call void @conditional(ptr %out, ptr %in)
  call void @conditional(ptr %out, ptr %in)
  %low = load <2 x i32>, ptr %out
  %high = load <2 x i32>, ptr %both
  %all = shufflevector <2 x i32> %low, <2 x i32> %high, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x i32> %all, ptr %result, align 4
  ret void
}

; A third pointer writes before the read.
define internal void @written_elsewhere(ptr %out, ptr %in) {
  %padding = frem <16 x float> zeroinitializer, zeroinitializer
  %out1 = getelementptr i32, ptr %out, i32 1
  %other = load ptr, ptr @alias
  store i32 7, ptr %other
  %first = load i32, ptr %in
  store i32 %first, ptr %out1
  ret void
}

; entry: call_written_elsewhere
; option: --features desktop
; set result = zeros:16
; expect result = i32:5,3,7,7
define void @call_written_elsewhere(ptr %result) {
  %out = alloca <2 x i32>
  %in = alloca <2 x i32>
  %both = alloca <2 x i32>
  store <2 x i32> <i32 5, i32 6>, ptr %out
  store <2 x i32> <i32 3, i32 4>, ptr %in
  store <2 x i32> <i32 1, i32 2>, ptr %both
  store ptr %both, ptr @alias
  call void @written_elsewhere(ptr %both, ptr %both)
  call void @written_elsewhere(ptr %out, ptr %in)
  call void @written_elsewhere(ptr %out, ptr %in)
  call void @written_elsewhere(ptr %out, ptr %in)
  %low = load <2 x i32>, ptr %out
  %high = load <2 x i32>, ptr %both
  %all = shufflevector <2 x i32> %low, <2 x i32> %high, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x i32> %all, ptr %result, align 4
  ret void
}

; A third pointer reads after the write.
define internal void @read_elsewhere(ptr %out, ptr %in) {
  %padding = frem <16 x float> zeroinitializer, zeroinitializer
  %out1 = getelementptr i32, ptr %out, i32 1
  store i32 8, ptr %out
  %other = load ptr, ptr @alias
  %first = load i32, ptr %other
  store i32 %first, ptr %out1
  ret void
}

; entry: call_read_elsewhere
; option: --features desktop
; set result = zeros:16
; expect result = i32:8,8,8,8
define void @call_read_elsewhere(ptr %result) {
  %out = alloca <2 x i32>
  %in = alloca <2 x i32>
  %both = alloca <2 x i32>
  store <2 x i32> <i32 5, i32 6>, ptr %out
  store <2 x i32> <i32 3, i32 4>, ptr %in
  store <2 x i32> <i32 1, i32 2>, ptr %both
  store ptr %both, ptr @alias
  call void @read_elsewhere(ptr %both, ptr %both)
  call void @read_elsewhere(ptr %out, ptr %in)
  call void @read_elsewhere(ptr %out, ptr %in)
  call void @read_elsewhere(ptr %out, ptr %in)
  %low = load <2 x i32>, ptr %out
  %high = load <2 x i32>, ptr %both
  %all = shufflevector <2 x i32> %low, <2 x i32> %high, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x i32> %all, ptr %result, align 4
  ret void
}
