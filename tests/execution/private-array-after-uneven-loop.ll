; Only an array leaves the loop. Its index is a constant to the driver alone, which then turns it into values.
; Expected values: the first element over 10 from each invocation's own place on.
; entry: main
; global: 8
; set in = i32:1,2,30,4,50,6,7,80
; set out = zeros:32
; expect out = i32:30,30,30,50,50,80,80,80
declare i32 @get_global_id(i32)
declare i32 @get_local_size(i32)

define void @main(ptr %in, ptr %out) {
entry:
  %array = alloca [2 x i32]
  %id = call i32 @get_global_id(i32 0)
  %one = call i32 @get_local_size(i32 1)
  %cell = getelementptr i32, ptr %array, i32 %one
  br label %loop
loop:
  %i = phi i32 [ %id, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr %in, i32 %i
  %value = load i32, ptr %place
  store i32 %value, ptr %cell
  %next = add i32 %i, 1
  %is_small = icmp sle i32 %value, 10
  br i1 %is_small, label %loop, label %exit
exit:
  %kept = load i32, ptr %cell
  %slot = getelementptr i32, ptr %out, i32 %id
  store i32 %kept, ptr %slot
  ret void
}
