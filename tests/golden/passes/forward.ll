; The load gives what has just been stored. The variable shows that no optimiser has seen this code.
; option: --print-after forward
; golden: listing

define i32 @main(ptr %data, i32 %x) {
  %variable = alloca i32
  store i32 %x, ptr %variable
  %value = load i32, ptr %variable
  store i32 %value, ptr %data
  %again = load i32, ptr %data
  ret i32 %again
}
