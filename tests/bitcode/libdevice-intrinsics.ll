; The intrinsics that libdevice's bitcode still has, and that LLVM's own tools replace as they read it.
;
; set x = i32:-8
; set y = i64:-4294967304
; expect words = i32:8,-8,5,5,-8,536870911,3,29,0,60
; expect longs = i64:4294967304,-4294967304,5,5,-4294967304,2305843007066210303

define void @main(ptr %words, ptr %longs, i32 %x, i64 %y) {
  %abs = call i32 @llvm.nvvm.abs.i(i32 %x)
  %min = call i32 @llvm.nvvm.min.i(i32 %x, i32 5)
  %max = call i32 @llvm.nvvm.max.i(i32 %x, i32 5)
  %umin = call i32 @llvm.nvvm.min.ui(i32 %x, i32 5)
  %umax = call i32 @llvm.nvvm.max.ui(i32 %x, i32 5)
  %reversed = call i32 @llvm.nvvm.brev32(i32 %x)
  %zeros = call i32 @llvm.nvvm.clz.i(i32 %reversed)
  %ones = call i32 @llvm.nvvm.popc.i(i32 %x)
  %long_zeros = call i32 @llvm.nvvm.clz.ll(i64 %y)
  %long_ones = call i32 @llvm.nvvm.popc.ll(i64 %y)
  %w0 = insertvalue [10 x i32] poison, i32 %abs, 0
  %w1 = insertvalue [10 x i32] %w0, i32 %min, 1
  %w2 = insertvalue [10 x i32] %w1, i32 %max, 2
  %w3 = insertvalue [10 x i32] %w2, i32 %umin, 3
  %w4 = insertvalue [10 x i32] %w3, i32 %umax, 4
  %w5 = insertvalue [10 x i32] %w4, i32 %reversed, 5
  %w6 = insertvalue [10 x i32] %w5, i32 %zeros, 6
  %w7 = insertvalue [10 x i32] %w6, i32 %ones, 7
  %w8 = insertvalue [10 x i32] %w7, i32 %long_zeros, 8
  %w9 = insertvalue [10 x i32] %w8, i32 %long_ones, 9
  store [10 x i32] %w9, ptr %words

  %long_abs = call i64 @llvm.nvvm.abs.ll(i64 %y)
  %long_min = call i64 @llvm.nvvm.min.ll(i64 %y, i64 5)
  %long_max = call i64 @llvm.nvvm.max.ll(i64 %y, i64 5)
  %long_umin = call i64 @llvm.nvvm.min.ull(i64 %y, i64 5)
  %long_umax = call i64 @llvm.nvvm.max.ull(i64 %y, i64 5)
  %long_reversed = call i64 @llvm.nvvm.brev64(i64 %y)
  %l0 = insertvalue [6 x i64] poison, i64 %long_abs, 0
  %l1 = insertvalue [6 x i64] %l0, i64 %long_min, 1
  %l2 = insertvalue [6 x i64] %l1, i64 %long_max, 2
  %l3 = insertvalue [6 x i64] %l2, i64 %long_umin, 3
  %l4 = insertvalue [6 x i64] %l3, i64 %long_umax, 4
  %l5 = insertvalue [6 x i64] %l4, i64 %long_reversed, 5
  store [6 x i64] %l5, ptr %longs
  ret void
}
