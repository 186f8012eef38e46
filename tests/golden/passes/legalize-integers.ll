; A narrow integer is held in 32 bits, and a wide one in limbs.
; option: --print-after legalize-integers
; golden: listing

define void @main(ptr %narrow, ptr %wide, i32 %x) {
  %byte = trunc i32 %x to i8
  %half = ashr i8 %byte, 1
  %word = sext i8 %half to i32
  store i32 %word, ptr %narrow
  %old = load i96, ptr %wide, align 4
  %new = shl i96 %old, 4
  store i96 %new, ptr %wide, align 4
  ret void
}
