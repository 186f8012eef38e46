; Lavapipe would run so short a branch, masked, even where no invocation takes it.
; option: --features default,avoid-idle-accesses
; option: --print-after pad-branches
; golden: listing

define void @main(ptr %out, i32 %index, i1 %writes) {
entry:
  br i1 %writes, label %write, label %done
write:
  %element = getelementptr i32, ptr %out, i32 %index
  store i32 1, ptr %element
  br label %done
done:
  ret void
}
