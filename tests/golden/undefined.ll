; Each of these stops the CPU reference, so that nothing is dispatched.
; entry: race
; golden: undefined
; entry: divergent_barrier
; golden: undefined
; entry: overrun
; set out = zeros:8
; golden: undefined
; entry: uninitialised_branch
; golden: undefined

define void @race(ptr %out) {
  %id = call i32 @get_global_id(i32 0)
  store i32 %id, ptr %out
  ret void
}

define void @divergent_barrier() {
  %id = call i32 @get_global_id(i32 0)
  %odd = trunc i32 %id to i1
  br i1 %odd, label %wait, label %done
wait:
  call void @barrier(i32 1)
  br label %done
done:
  ret void
}

define void @overrun(ptr %out) {
  %past = getelementptr i32, ptr %out, i32 2
  store i32 1, ptr %past
  ret void
}

define void @uninitialised_branch() {
  %flag = alloca i1
  %garbage = load i1, ptr %flag
  br i1 %garbage, label %one, label %other
one:
  ret void
other:
  ret void
}

declare i32 @get_global_id(i32)
declare void @barrier(i32)
