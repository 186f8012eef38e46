; A loop with a break and two continues needs no flags, and its i64 counter needs no Int64.
; golden: asm
; set data = i32:3,-1,0,8,100,5
; set count = i32:6
; expect data = i32:7,-1,1,4,-100,5

define spir_kernel void @walk(ptr addrspace(1) noalias %data, i32 %count) {
entry:
  %end = sext i32 %count to i64
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp slt i64 %i, %end
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr addrspace(1) %data, i64 %i
  %value = load i32, ptr addrspace(1) %at
  %large = icmp sgt i32 %value, 4
  br i1 %large, label %is.large, label %is.small
is.large:
  %half = lshr i32 %value, 1
  store i32 %half, ptr addrspace(1) %at
  %huge = icmp sgt i32 %value, 99
  br i1 %huge, label %stop, label %step
stop:
  %negated = sub i32 0, %value
  store i32 %negated, ptr addrspace(1) %at
  br label %done
is.small:
  %negative = icmp slt i32 %value, 0
  br i1 %negative, label %step, label %bump
bump:
  %bumped = add i32 %value, 1
  store i32 %bumped, ptr addrspace(1) %at
  br label %step
step:
  %next = add nsw i64 %i, 1
  br label %test
done:
  store i32 7, ptr addrspace(1) %data
  ret void
}
