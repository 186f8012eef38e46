; A copy of any length becomes a loop.
; option: --print-after all-copies
; golden: listing

define void @main(ptr noalias %in, ptr noalias %out, i32 %words) {
  %bytes = shl i32 %words, 2
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %out, ptr align 4 %in, i32 %bytes, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
