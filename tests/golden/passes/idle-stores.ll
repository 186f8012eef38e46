; Both records are copied back with their second field unchanged. The store of that word goes. The store of
; that half stays, since it fills a word. The variable shows that no optimiser has seen this code.
; option: --print-after idle-stores
; golden: listing

define void @main(ptr %words, ptr %halves) {
  %variable = alloca i32
  store i32 7, ptr %variable
  %first = load i32, ptr %variable
  %second_at = getelementptr i32, ptr %words, i32 1
  %second = load i32, ptr %second_at
  store i32 %first, ptr %words
  store i32 %second, ptr %second_at
  %high_at = getelementptr i16, ptr %halves, i32 1
  %high = load i16, ptr %high_at
  store i16 7, ptr %halves, align 4
  store i16 %high, ptr %high_at
  ret void
}
