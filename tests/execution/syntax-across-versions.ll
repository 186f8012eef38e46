; Forms from LLVM 3.0 to 23, side by side.
; entry: main
; set out = zeros:40
; expect out = i32:7,0,5,1,12,1078523331,2139095040,1094713344,3,9

%later = type { i8, %defined.after }
%defined.after = type { i32, %later* }
@table = internal constant [2 x i32] [i32 3, i32 u0x9]
@old.alias = alias internal [2 x i32]* @table

define void @main(i32* %out) unheard_of(1, "x") {
  %slot = alloca i32
  volatile store i32 7, i32* %slot
  %old = cmpxchg i32* %slot, i32 7, i32 5 seq_cst
  store i32 %old, i32* %out
  %new = cmpxchg weak ptr %slot, i32 5, i32 6 syncscope("agent") acq_rel monotonic, align 4
  %value = extractvalue { i32, i1 } %new, 0
  %won = extractvalue { i32, i1 } %new, 1
  %flag = zext nneg i1 %won to i32
  %1 = getelementptr i32* %out, i32 2
  store i32 %value, i32* %1
  %5 = getelementptr inbounds nuw i32, ptr %out, i32 3 /* Numbers may skip. */
  store i32 %flag, ptr %5
  %6 = getelementptr i32, ptr %out, i32 4
  store i32 add (i32 ptrtoint (i32* getelementptr (%later* null, i32 0, i32 1, i32 0) to i32), i32 4), ptr %6
  %7 = getelementptr i32, ptr %out, i32 5
  store <3 x float> <float 3.14, float +inf, float 0x1.8p3>, ptr %7, align 4
  %8 = load <2 x i32>, ptr @old.alias, align 4
  %9 = or disjoint <2 x i32> %8, splat (i32 0)
  %10 = getelementptr i32, ptr %out, i32 8
  store <2 x i32> %9, ptr %10, align 4, !unknown !0
  ret void
}

!0 = metadata !{metadata !"old", i32 1}
