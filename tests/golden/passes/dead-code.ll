; A sum that only feeds itself round a loop goes, with the load that it needs.
; option: --print-after dead-code
; golden: listing

define void @main(ptr %data, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %unused = phi i32 [0, %entry], [%sum, %loop]
  %term = load i32, ptr %data
  %sum = add i32 %unused, %term
  store i32 %i, ptr %data
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
