; The counter is compared with its own start, so only the other exit ends the loop.
; Expected value: 3 to the power of 8.
; entry: main
; set out = zeros:4
; set n = i32:9
; expect out = i32:6561
define void @main(ptr %out, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 5, %entry ], [ %next, %latch ]
  %fuel = phi i32 [ %n, %entry ], [ %left, %latch ]
  %power = phi i32 [ 1, %entry ], [ %tripled, %latch ]
  %tripled = mul i32 %power, 3
  %next = add i32 %i, 3
  %left = sub i32 %fuel, 1
  %stays = icmp ne i32 %left, 0
  br i1 %stays, label %latch, label %exit
latch:
  store i32 %tripled, ptr %out
  %repeats = icmp ne i32 %next, 5
  br i1 %repeats, label %head, label %exit
exit:
  ret void
}

; The counter alone would allow 2^31 trips.
; entry: long
; set out = zeros:4
; set n = i32:9
; expect out = i32:6561
define void @long(ptr %out, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %fuel = phi i32 [ %n, %entry ], [ %left, %latch ]
  %power = phi i32 [ 1, %entry ], [ %tripled, %latch ]
  %tripled = mul i32 %power, 3
  %next = add i32 %i, 1
  %left = sub i32 %fuel, 1
  %stays = icmp ne i32 %left, 0
  br i1 %stays, label %latch, label %exit
latch:
  store i32 %tripled, ptr %out
  %repeats = icmp ule i32 %i, 2147483647
  br i1 %repeats, label %head, label %exit
exit:
  ret void
}
