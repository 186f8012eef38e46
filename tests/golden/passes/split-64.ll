; Without 64-bit integers, a sum is done in two halves with a carry.
; option: --print-after split-64
; option: --features default,-int64
; golden: listing

define i32 @main(i32 %x, i32 %y) {
  %a = zext i32 %x to i64
  %b = sext i32 %y to i64
  %sum = add i64 %a, %b
  %is_large = icmp ugt i64 %sum, 5000000000
  %result = zext i1 %is_large to i32
  ret i32 %result
}
