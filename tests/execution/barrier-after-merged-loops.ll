; An optimiser has given a divergent inner loop and the outer loop one header and one latch. Invocation n makes n + 1
; inner trips, and all must still meet at the barriers.
; entry: main
; global: 4
; local: 4
; expect return = i32:12,14,16,18

@shared = addrspace(3) global [4 x i32] undef

define spir_kernel i32 @main() {
entry:
  %id = call i32 @get_local_id(i32 0)
  %mine = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  %mirror = sub i32 3, %id
  %theirs = getelementptr i32, ptr addrspace(3) @shared, i32 %mirror
  br label %header
header:
  %value = phi i32 [ 0, %entry ], [ %carried, %latch ]
  %trip = phi i32 [ 0, %entry ], [ %next.trip, %latch ]
  %round = phi i32 [ 0, %entry ], [ %kept.round, %latch ]
  %grown = add i32 %value, 1
  %stepped = add i32 %trip, 1
  %again = icmp ult i32 %trip, %id
  br i1 %again, label %latch, label %exchange
exchange:
  store i32 %grown, ptr addrspace(3) %mine
  call void @barrier(i32 1)
  %other = load i32, ptr addrspace(3) %theirs
  call void @barrier(i32 1)
  %sum = shl i32 %other, 1
  %next.round = add i32 %round, 1
  %more = icmp ult i32 %next.round, 2
  br i1 %more, label %latch, label %done
latch:
  %carried = phi i32 [ %grown, %header ], [ %sum, %exchange ]
  %next.trip = phi i32 [ %stepped, %header ], [ 0, %exchange ]
  %kept.round = phi i32 [ %round, %header ], [ %next.round, %exchange ]
  br label %header
done:
  ret i32 %sum
}

declare i32 @get_local_id(i32)
declare void @barrier(i32)
