; The square is the same on every trip. The variable shows that no optimiser has seen this code.
; option: --print-after hoist
; golden: listing

define i32 @main(i32 %x, i32 %limit) {
entry:
  %total = alloca i32
  store i32 0, ptr %total
  br label %loop
loop:
  %square = mul i32 %x, %x
  %old = load i32, ptr %total
  %new = add i32 %old, %square
  store i32 %new, ptr %total
  %again = icmp ult i32 %new, %limit
  br i1 %again, label %loop, label %done
done:
  ret i32 %new
}
