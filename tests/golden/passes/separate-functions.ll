; A function with two calls left becomes a function of SPIR-V. Its first result says whether to stop.
; option: --print-after separate-functions
; option: --stack-depth 8
; golden: listing

define i32 @main(ptr %in, i32 %x) {
  %a = call i32 @walk(ptr %in, i32 %x)
  %b = call i32 @walk(ptr %in, i32 %a)
  ret i32 %b
}

define internal i32 @walk(ptr %in, i32 %x) {
  %is_last = icmp eq i32 %x, 0
  br i1 %is_last, label %last, label %deeper
last:
  %value = load i32, ptr %in
  ret i32 %value
deeper:
  %half = lshr i32 %x, 1
  %rest = call i32 @walk(ptr %in, i32 %half)
  ret i32 %rest
}
