; Expected values: by hand.
; Pointers to different objects differ, even if one of the objects is never accessed.

; entry: arrays
; set x = i32:5
; set y = i32:0
; expect return = i32:5
define i32 @arrays(i32 %x, i32 %y) {
  %used = alloca [32 x i32]
  %unused = alloca [32 x i32]
  %at_x = getelementptr i32, ptr %used, i32 %x
  %at_y = getelementptr i32, ptr %used, i32 %y
  store i32 %x, ptr %at_y
  store i32 7, ptr %at_x
  %x_is_zero = icmp eq i32 %x, 0
  %y_is_zero = icmp eq i32 %y, 0
  %first = select i1 %x_is_zero, ptr %used, ptr %unused
  %second = select i1 %y_is_zero, ptr %used, ptr %unused
  %is_same = icmp eq ptr %first, %second
  %element = load i32, ptr %at_y
  %result = select i1 %is_same, i32 1000, i32 %element
  ret i32 %result
}

; entry: strings
; set x = i32:1
; expect return = i32:101
@yes = internal constant [4 x i8] c"yes\00"
@no = internal constant [4 x i8] c"no\00\00"

define i32 @strings(i32 %x) {
  %is_zero = icmp eq i32 %x, 0
  %answer = select i1 %is_zero, ptr @yes, ptr @no
  %in_yes = getelementptr i8, ptr @yes, i32 %x
  %in_answer = getelementptr i8, ptr %answer, i32 %x
  %is_same = icmp eq ptr %in_answer, %in_yes
  %letter = load i8, ptr %in_yes
  %code = zext i8 %letter to i32
  %result = select i1 %is_same, i32 1000, i32 %code
  ret i32 %result
}
