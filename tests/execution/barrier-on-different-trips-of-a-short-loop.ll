; Odd invocations come to the barrier on the second trip, and even ones on the first. The array invites unrolling,
; which would give them a barrier each.
; global: 32
; local: 32
; expect out = i32:32,31,30,29,28,27,26,25,24,23,22,21,20,19,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1

@shared = internal addrspace(3) global [32 x i32] undef

declare i32 @get_local_id(i32)
declare void @barrier(i32)

define void @main(ptr %out) {
entry:
  %array = alloca [2 x i32]
  %id = call i32 @get_local_id(i32 0)
  %turn = and i32 %id, 1
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %latch ]
  %element = getelementptr i32, ptr %array, i32 %trip
  store i32 %trip, ptr %element
  %is_turn = icmp eq i32 %trip, %turn
  br i1 %is_turn, label %exchange, label %latch
exchange:
  %own = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  %given = add i32 %id, 1
  store i32 %given, ptr addrspace(3) %own
  call void @barrier(i32 1)
  %mirror = sub i32 31, %id
  %other = getelementptr i32, ptr addrspace(3) @shared, i32 %mirror
  %taken = load i32, ptr addrspace(3) %other
  %result = getelementptr i32, ptr %out, i32 %id
  store i32 %taken, ptr %result
  br label %latch
latch:
  %next = add i32 %trip, 1
  %again = icmp ult i32 %next, 2
  br i1 %again, label %loop, label %done
done:
  ret void
}
