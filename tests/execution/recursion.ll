; Recursion through a pointer, with a variable of each level that the levels below it change.
; entry: frames
; global: 4
; expect return = i32:0,1,4,10
;
; A trap deep down ends the invocation, and none of its callers goes on.
; entry: stops
; global: 3
; set out = i32:7,7,7
; expect out = i32:1,7,1
;
; Invocations come back from different depths, and then meet.
; entry: meets
; global: 4
; local: 4
; expect return = i32:10,4,1,0

@tile = addrspace(3) global [4 x i32] undef

; Adds n + (n - 1) + ... + 1 to *total, and returns the sum of all such totals from here down.
define internal i32 @descend(ptr %self, ptr %total, i32 %n) {
  %own = alloca i32
  store i32 0, ptr %own
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %last, label %deeper
last:
  ret i32 0
deeper:
  %less = sub i32 %n, 1
  %rest = call i32 %self(ptr %self, ptr %own, i32 %less)
  %below = load i32, ptr %own
  %here = add i32 %below, %n
  store i32 %here, ptr %total
  %all = add i32 %rest, %here
  ret i32 %all
}

define i32 @frames() {
  %total = alloca i32
  %id = call i32 @get_global_id(i32 0)
  %all = call i32 @descend(ptr @descend, ptr %total, i32 %id)
  ret i32 %all
}

define internal void @even(i32 %n) {
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %done, label %deeper
deeper:
  %less = sub i32 %n, 1
  call void @odd(i32 %less)
  br label %done
done:
  ret void
}

define internal void @odd(i32 %n) {
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %wrong, label %deeper
wrong:
  call void @llvm.trap()
  unreachable
deeper:
  %less = sub i32 %n, 1
  call void @even(i32 %less)
  ret void
}

define void @stops(ptr %out) {
  %id = call i32 @get_global_id(i32 0)
  %n = add i32 %id, 4
  call void @even(i32 %n)
  %at = getelementptr i32, ptr %out, i32 %id
  store i32 1, ptr %at
  ret void
}

define i32 @meets() {
  %id = call i32 @get_global_id(i32 0)
  %own = call i32 @frames()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store i32 %own, ptr addrspace(3) %mine
  call void @barrier(i32 1)
  %other = sub i32 3, %id
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %result = load i32, ptr addrspace(3) %theirs
  ret i32 %result
}

declare i32 @get_global_id(i32)
declare void @barrier(i32)
declare void @llvm.trap()
