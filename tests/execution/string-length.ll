; Clang makes strlen from a plain loop.
; entry: lengths
; set text = u8:97,255,128,0,98,0,0,0
; set out = zeros:24
; expect out = i64:3,0,1

declare i64 @strlen(ptr)

define void @lengths(ptr %text, ptr %out) {
  call void @measure(ptr %text, i64 0, ptr %out, i64 0)
  call void @measure(ptr %text, i64 3, ptr %out, i64 1)
  call void @measure(ptr %text, i64 4, ptr %out, i64 2)
  ret void
}

define void @measure(ptr %text, i64 %offset, ptr %out, i64 %index) {
  %start = getelementptr i8, ptr %text, i64 %offset
  %length = call i64 @strlen(ptr %start)
  %slot = getelementptr i64, ptr %out, i64 %index
  store i64 %length, ptr %slot
  ret void
}
