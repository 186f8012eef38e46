; A loop whose counter is in memory, and then another. On lavapipe 22 the first would spin in a vector's spare lanes, and
; leave the second no passes.
; entry: main
; set counter = i32:0
; set count = i32:100
; expect return = i32:4950

define i32 @main(ptr %counter, i32 %count) {
entry:
  br label %first
first:
  %old = load volatile i32, ptr %counter
  %new = add i32 %old, 1
  store volatile i32 %new, ptr %counter
  %short = icmp ult i32 %new, 3
  br i1 %short, label %first, label %second
second:
  %i = phi i32 [ 0, %first ], [ %next, %second ]
  %sum = phi i32 [ 0, %first ], [ %more, %second ]
  %more = add i32 %sum, %i
  store volatile i32 %more, ptr %counter
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %second, label %done
done:
  ret i32 %more
}
