; Each store puts back what was loaded, but is needed: something else has written the place in between.
; The variable shows that no optimiser has seen this code.
; set data = i32:1,2,3
; set alias = same:data
; set writes = i32:1
; expect data = i32:1,2,3

define void @main(ptr %data, ptr %alias, i32 %writes) {
entry:
  %variable = alloca i32
  store i32 %writes, ptr %variable
  %first = load i32, ptr %data
  store i32 100, ptr %alias
  store i32 %first, ptr %data
  %second_at = getelementptr i32, ptr %data, i32 1
  %second = load i32, ptr %second_at
  %byte_at = getelementptr i8, ptr %data, i32 5
  store i8 7, ptr %byte_at
  store i32 %second, ptr %second_at
  %third_at = getelementptr i32, ptr %data, i32 2
  %third = load i32, ptr %third_at
  %wish = load i32, ptr %variable
  %does_write = icmp ne i32 %wish, 0
  br i1 %does_write, label %write, label %done
write:
  store i32 100, ptr %third_at
  br label %done
done:
  store i32 %third, ptr %third_at
  ret void
}
