; A 64-bit comparison of values that fit 32 bits is done in 32.
; option: --print-after narrow
; golden: listing

define i32 @main(i32 %x) {
  %wide = zext i32 %x to i64
  %third = udiv i64 %wide, 3
  %is_small = icmp ult i64 %third, 100
  %result = zext i1 %is_small to i32
  ret i32 %result
}
