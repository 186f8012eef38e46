; Each trip reads the element that the trip before wrote. Only the first trip's is loaded, before the loop.
; option: --print-after carry
; golden: listing

define i32 @main(i32 %count, i32 %chosen) {
entry:
  %sums = alloca [64 x i32]
  store i32 1, ptr %sums
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %before = add i32 %i, -1
  %from = getelementptr i32, ptr %sums, i32 %before
  %old = load i32, ptr %from
  %new = add i32 %old, %i
  %to = getelementptr i32, ptr %sums, i32 %i
  store i32 %new, ptr %to
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %count
  br i1 %again, label %loop, label %done
done:
  %at = getelementptr i32, ptr %sums, i32 %chosen
  %result = load i32, ptr %at
  ret i32 %result
}
