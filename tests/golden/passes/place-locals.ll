; A variable of a recursive function has one copy for each level.
; option: --print-after place-locals
; golden: listing

define void @main(ptr %out) {
  %first = alloca i32
  call void @descend(ptr %first)
  ret void
}

define internal void @descend(ptr %outer) {
  %inner = alloca i32
  %value = load i32, ptr %outer
  store i32 %value, ptr %inner
  call void @descend(ptr %inner)
  ret void
}
