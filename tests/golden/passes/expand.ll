; A call is inlined, and a builtin becomes plain operations.
; option: --print-after expand
; golden: listing

define spir_kernel void @main(ptr %out) {
  %id = call i32 @get_global_id(i32 0)
  %at = getelementptr i32, ptr %out, i32 %id
  %value = call i32 @rotated(i32 %id)
  store i32 %value, ptr %at
  ret void
}

define i32 @rotated(i32 %x) {
  %result = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 5)
  ret i32 %result
}

declare i32 @get_global_id(i32)
declare i32 @llvm.fshl.i32(i32, i32, i32)
