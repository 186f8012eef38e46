; Only the counter indexes the array, so without the loop it becomes values.
; option: --print-after unroll
; golden: listing

define i32 @main(i32 %x) {
entry:
  %array = alloca [2 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr i32, ptr %array, i32 %i
  store i32 %x, ptr %element
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 2
  br i1 %again, label %loop, label %done
done:
  %first = load i32, ptr %array
  ret i32 %first
}
