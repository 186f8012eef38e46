; A hook that nothing can set does not refuse the entry.
; global: 2
; set out = i32:0,0
; expect out = i32:1,1

define void @main(ptr %out) {
  %id = call i32 @get_global_id(i32 0)
  %at = getelementptr i32, ptr %out, i32 %id
  %old = load i32, ptr %at
  %is_set = icmp ne i32 %old, 0
  br i1 %is_set, label %hooked, label %done
hooked:
  %hook = inttoptr i32 %old to ptr
  call void %hook()
  br label %done
done:
  store i32 1, ptr %at
  ret void
}

declare i32 @get_global_id(i32)
