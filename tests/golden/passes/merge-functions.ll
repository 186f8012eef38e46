; Once its recursion is a loop, a function has one call left, and becomes part of its caller.
; option: --print-after merge-functions
; golden: listing

define void @main(ptr %out) {
  call void @count(ptr %out)
  ret void
}

define internal void @count(ptr %out) {
  %old = load i32, ptr %out
  %new = lshr i32 %old, 1
  store i32 %new, ptr %out
  %is_last = icmp eq i32 %new, 0
  br i1 %is_last, label %done, label %deeper
deeper:
  call void @count(ptr %out)
  br label %done
done:
  ret void
}
