; Two nested conditions become one, although the inner one reaches their common end through a phi of its own.
; option: --print-after reshape
; golden: listing
; set data = i32:9
; set a = i32:3
; set b = i32:2
; expect return = i32:2
; expect data = i32:9

define i32 @main(ptr %data, i32 %a, i32 %b) {
entry:
  %is_small = icmp ult i32 %a, 10
  br i1 %is_small, label %inner, label %end
inner:
  %is_less = icmp ult i32 %a, %b
  br i1 %is_less, label %write, label %relay
write:
  store i32 %a, ptr %data
  br label %relay
relay:
  %chosen = phi i32 [ %a, %write ], [ %b, %inner ]
  br label %end
end:
  %result = phi i32 [ 0, %entry ], [ %chosen, %relay ]
  ret i32 %result
}
