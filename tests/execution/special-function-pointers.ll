; Expected values: by hand.

; A library function is called through a pointer, as code does that must wipe a secret.
; entry: library
; set memory = i32:1,2,3
; expect memory = i32:0,0,3
@wipe = internal constant ptr @memset

declare ptr @memset(ptr, i32, i64)

define void @library(ptr %memory) {
  %function = load volatile ptr, ptr @wipe
  call ptr %function(ptr %memory, i32 0, i64 8)
  ret void
}

; C++ tests the lowest bit of a pointer to a member function, which is set if the function is virtual.
; entry: member
; set x = i32:20
; expect return = i32:40
define internal i32 @twice(i32 %x) align 2 {
  %result = shl i32 %x, 1
  ret i32 %result
}

define i32 @member(i32 %x) {
entry:
  %bits = ptrtoint ptr @twice to i32
  %lowest = and i32 %bits, 1
  %is_virtual = icmp ne i32 %lowest, 0
  br i1 %is_virtual, label %virtual, label %plain
virtual:
  ret i32 -1
plain:
  %result = call i32 @twice(i32 %x)
  ret i32 %result
}
