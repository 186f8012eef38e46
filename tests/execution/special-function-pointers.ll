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

; The invocation's id and the barrier are both called through pointers.
; entry: neighbours
; global: 4
; local: 4
; set out = zeros:32
; expect out = i32:0,1,2,3,1,0,3,2
@id = internal constant ptr @_Z13get_global_idj
@wait = internal constant ptr @_Z7barrierj

declare i32 @_Z13get_global_idj(i32)
declare void @_Z7barrierj(i32)

define spir_kernel void @neighbours(ptr addrspace(1) %out) {
  %get_id = load ptr, ptr @id
  %barrier = load ptr, ptr @wait
  %own = call i32 %get_id(i32 0)
  %at_own = getelementptr i32, ptr addrspace(1) %out, i32 %own
  store i32 %own, ptr addrspace(1) %at_own
  call void %barrier(i32 3)
  %other = xor i32 %own, 1
  %at_other = getelementptr i32, ptr addrspace(1) %out, i32 %other
  %seen = load i32, ptr addrspace(1) %at_other
  %at_result = getelementptr i32, ptr addrspace(1) %at_own, i32 4
  store i32 %seen, ptr addrspace(1) %at_result
  ret void
}
