; A loop with two exits gets one merge block and a continue block.
; option: --print-after structurize
; golden: listing

define i32 @main(ptr %in, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %step]
  %at = getelementptr i32, ptr %in, i32 %i
  %value = load i32, ptr %at
  %is_found = icmp eq i32 %value, 0
  br i1 %is_found, label %done, label %step
step:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %result = phi i32 [%i, %loop], [-1, %step]
  ret i32 %result
}
