; Parameters that are null or share a buffer. Expected values: by reasoning.
;
; This one cannot tell, and reaches back before its start.
; entry: copy_back
; set a = i32:1,2,3,4
; set b = same:a+12
; set back = i32:-8
; expect a = i32:2,2,3,4
; expect b = i32:4
;
; entry: distance
; set a = zeros:32
; set b = same:a+20
; set out = zeros:8
; expect out = i32:20,1
; entry: distance
; set a = same:out+4
; set b = same:a
; set out = zeros:8
; expect out = i32:0,0
;
; The direction of the copy depends on the order of the two.
; entry: move
; set from = u8:1,2,3,4,5,6,7,8
; set to = same:from+1
; set size = i32:6
; expect from = u8:1,1,2,3,4,5,6,8
; entry: move
; set to = u8:1,2,3,4,5,6,7,8
; set from = same:to+2
; set size = i32:6
; expect to = u8:3,4,5,6,7,8,7,8
;
; The accesses go through a pointer that may be either.
; entry: either
; set a = i32:10,20,30
; set b = same:a+4
; expect a = i32:10,20,31
; entry: either
; set b = i32:10,20,30
; set a = null
; expect b = i32:10,21,30
; entry: either
; set b = i32:10,20,30
; set a = same:b+4
; expect b = i32:10,20,31
; entry: either
; set a = i32:10,20,30
; set b = null
; expect a = i32:10,21,30

define void @copy_back(ptr %a, ptr %b, i32 %back) {
  %from = getelementptr i8, ptr %b, i32 %back
  %value = load i32, ptr %from
  store i32 %value, ptr %a
  ret void
}

define void @distance(ptr %a, ptr %b, ptr %out) {
  %x = ptrtoint ptr %a to i64
  %y = ptrtoint ptr %b to i64
  %bytes = sub i64 %y, %x
  %low = trunc i64 %bytes to i32
  store i32 %low, ptr %out
  %is_below = icmp ult ptr %a, %b
  %flag = zext i1 %is_below to i32
  %second = getelementptr i32, ptr %out, i32 1
  store i32 %flag, ptr %second
  ret void
}

declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
define void @move(ptr %to, ptr %from, i32 %size) {
  call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %size, i1 false)
  ret void
}

; Adds 1 to the second element of the later of the two that is not null.
define void @either(ptr %a, ptr %b) {
  %is_later = icmp ugt ptr %a, %b
  %later = select i1 %is_later, ptr %a, ptr %b
  %place = getelementptr i32, ptr %later, i32 1
  %old = load i32, ptr %place
  %new = add i32 %old, 1
  store i32 %new, ptr %place
  ret void
}
