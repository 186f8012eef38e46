; The load is the same on every trip, but must stay behind the store, which lies on one of two ways into the loop.
; set index = i32:1
; set writes = i32:1
; set trips = i32:3
; expect return = i32:300

define i32 @main(i32 %index, i32 %writes, i32 %trips) {
entry:
  %array = alloca [4 x i32]
  store [4 x i32] [i32 1, i32 1, i32 1, i32 1], ptr %array
  %does_write = icmp ne i32 %writes, 0
  br i1 %does_write, label %write, label %loop
write:
  %chosen = getelementptr i32, ptr %array, i32 %index
  store i32 100, ptr %chosen
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ 0, %write ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ 0, %write ], [ %more, %loop ]
  %second = getelementptr i32, ptr %array, i32 1
  %value = load i32, ptr %second
  %more = add i32 %sum, %value
  %next = add i32 %trip, 1
  %again = icmp ult i32 %next, %trips
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}
