; Only %hash is disguised. A comparison of %low looks at its low bits, and %exact does not wrap round.
; option: --print-after disguise-products
; golden: listing

define void @main(ptr %out, i32 %x) {
  %hash = mul i32 %x, -1640531535
  %top = lshr i32 %hash, 28
  %top_is_small = icmp ult i32 %top, 12
  %low = mul i32 %x, 77
  %low_is_small = icmp ult i32 %low, 1000
  %exact = mul nuw i32 %x, 99
  %exact_is_small = icmp ult i32 %exact, -5
  %two = and i1 %top_is_small, %low_is_small
  %all = and i1 %two, %exact_is_small
  %result = zext i1 %all to i32
  store i32 %result, ptr %out
  ret void
}
