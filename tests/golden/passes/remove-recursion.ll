; The call becomes a push of its number and of %n, and the return a pop.
; option: --print-after remove-recursion
; option: --stack-depth 8
; golden: listing

define i32 @main(i32 %n) {
  %result = call i32 @factorial(i32 %n)
  ret i32 %result
}

define internal i32 @factorial(i32 %n) {
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %last, label %deeper
last:
  ret i32 1
deeper:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul i32 %n, %rest
  ret i32 %product
}
