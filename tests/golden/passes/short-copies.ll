; A short copy becomes loads and stores, so that the variable can be promoted.
; option: --print-after short-copies
; golden: listing

define i32 @main(ptr %in) {
  %pair = alloca [2 x i32], align 4
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %pair, ptr align 4 %in, i32 8, i1 false)
  %at = getelementptr i32, ptr %pair, i32 1
  %second = load i32, ptr %at
  ret i32 %second
}

declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
