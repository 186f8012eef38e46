; entry: sum
; set left = i32:19
; set right = i32:23
; expect return = i32:42

define i32 @sum(i32 %left, i32 %right) {
  %sum = add i32 %left, %right
  ret i32 %sum
}
