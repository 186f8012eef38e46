; An arm that goes straight on to the loop's next trip is lengthened too.
; option: --features default,avoid-idle-accesses
; option: --print-after pad-branches
; golden: listing

define void @main(ptr %out, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ], [ %next, %write ]
  %more = icmp ult i32 %i, %count
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  %element = getelementptr i32, ptr %out, i32 %i
  %old = load i32, ptr %element
  %is_zero = icmp eq i32 %old, 0
  br i1 %is_zero, label %write, label %loop
write:
  store i32 1, ptr %element
  br label %loop
done:
  ret void
}
