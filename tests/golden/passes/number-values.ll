; The same product is computed once.
; option: --print-after number-values
; golden: listing

define i32 @main(i32 %a, i32 %b) {
  %first = mul i32 %a, %b
  %second = mul i32 %b, %a
  %sum = add i32 %first, %second
  ret i32 %sum
}
