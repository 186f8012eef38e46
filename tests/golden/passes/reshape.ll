; A branch that only chooses a value becomes a select.
; option: --print-after reshape
; golden: listing

define i32 @main(i32 %a, i32 %b) {
entry:
  %is_less = icmp ult i32 %a, %b
  br i1 %is_less, label %less, label %join
less:
  %next = add i32 %a, 1
  br label %join
join:
  %result = phi i32 [%next, %less], [%b, %entry]
  ret i32 %result
}
