; What looks like 32-bit index arithmetic but is not. This counter starts past its limit, and leaves by another exit.
; entry: past_the_limit
; set limit = i8:0
; set stop = i32:500
; expect return = i64:5000000000
;
; An i32 extended to i64 and compared with a constant that no i32 reaches.
; entry: extended
; set x = i32:5
; expect return = i8:1

define i64 @past_the_limit(i8 %limit, i32 %stop) {
entry:
  %end = zext i8 %limit to i64
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %step ]
  %scaled = mul nuw nsw i64 %i, 10000000
  %low = trunc i64 %i to i32
  %found = icmp eq i32 %low, %stop
  br i1 %found, label %done, label %step
step:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret i64 %scaled
}

define i1 @extended(i32 %x) {
  %wide = sext i32 %x to i64
  %below = icmp slt i64 %wide, 2147483648
  ret i1 %below
}
