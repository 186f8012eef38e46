; Views of one buffer are Aliased, as are parameters that may be one buffer. A noalias one is Restrict.
; golden: asm

define void @main(ptr %mixed, ptr %other, ptr noalias %alone) {
  store i8 1, ptr %mixed
  %word = load float, ptr %mixed
  %pair = load <2 x i32>, ptr %other
  store float %word, ptr %other
  store <2 x i32> %pair, ptr %alone
  ret void
}
