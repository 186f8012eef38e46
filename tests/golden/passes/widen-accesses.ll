; Two halves of an aligned word are stored as one.
; option: --print-after widen-accesses
; golden: listing

define void @main(ptr %out, i16 %low, i16 %high) {
  store i16 %low, ptr %out, align 4
  %second = getelementptr i16, ptr %out, i32 1
  store i16 %high, ptr %second, align 2
  ret void
}
