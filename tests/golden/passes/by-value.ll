; The callers load and store for @square, and its four bytes travel as one word. The frem makes it large enough to be kept.
; option: --print-after by-value
; golden: listing

define i32 @main(i32 %x) {
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  call void @square(ptr %b, ptr %a)
  call void @square(ptr %a, ptr %b)
  %result = load i32, ptr %a
  ret i32 %result
}

define internal void @square(ptr %out, ptr %in) {
  %padding = frem <32 x float> zeroinitializer, zeroinitializer
  %x = load i32, ptr %in
  %square = mul i32 %x, %x
  %byte = trunc i32 %square to i8
  %second = getelementptr i8, ptr %out, i32 1
  %third = getelementptr i8, ptr %out, i32 2
  %fourth = getelementptr i8, ptr %out, i32 3
  store i8 %byte, ptr %out
  store i8 1, ptr %second
  store i8 2, ptr %third
  store i8 3, ptr %fourth
  ret void
}
