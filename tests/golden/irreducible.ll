; A cycle with two entries gets a dispatcher.
; golden: asm
; set start = i8:1
; set limit = i32:50
; expect return = i32:63

define i32 @main(i1 %start, i32 %limit) {
entry:
  br i1 %start, label %increment, label %double
increment:
  %a = phi i32 [ 0, %entry ], [ %doubled, %double ]
  %incremented = add i32 %a, 1
  %enough = icmp uge i32 %incremented, %limit
  br i1 %enough, label %done, label %double
double:
  %b = phi i32 [ 5, %entry ], [ %incremented, %increment ]
  %doubled = shl i32 %b, 1
  br label %increment
done:
  ret i32 %incremented
}
