; The first loop's load stays, since on the first trip its address lies before the array.
; The second loop's is carried. Its first address is odd, so the load before the loop has an alignment of 1.
; option: --print-after carry
; golden: listing

define i32 @main(i32 %count) {
entry:
  %array = alloca [64 x i32], align 16
  br label %guarded
guarded:
  %i = phi i32 [ 0, %entry ], [ %next_i, %write ]
  %to = getelementptr i32, ptr %array, i32 %i
  %is_first = icmp eq i32 %i, 0
  br i1 %is_first, label %write, label %read
read:
  %from = getelementptr i32, ptr %to, i32 -1
  %old = load i32, ptr %from
  br label %write
write:
  %new = phi i32 [ %count, %guarded ], [ %old, %read ]
  store i32 %new, ptr %to
  %next_i = add i32 %i, 1
  %more = icmp ult i32 %i, %count
  br i1 %more, label %guarded, label %unaligned
unaligned:
  %j = phi i32 [ 1, %write ], [ %next_j, %unaligned ]
  %here = getelementptr i8, ptr %array, i32 %j
  %word = load i32, ptr %here, align 1
  %next_j = add i32 %j, 5
  %ahead = getelementptr i8, ptr %array, i32 %next_j
  store i32 %j, ptr %ahead, align 1
  %again = icmp ult i32 %j, %count
  br i1 %again, label %unaligned, label %done
done:
  ret i32 %word
}
