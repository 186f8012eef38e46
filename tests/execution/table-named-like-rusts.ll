; Linking renames a second `static const ... vtable` of C to what rustc calls its tables. Any slot of it may be called.
; global: 2
; expect return = i32:1,2

@vtable.1 = internal constant [2 x ptr] [ptr @one, ptr @two]

define internal i32 @one() {
  ret i32 1
}

define internal i32 @two() {
  ret i32 2
}

define internal i32 @run(ptr %slot) {
  %function = load ptr, ptr %slot
  %result = call i32 %function()
  ret i32 %result
}

define i32 @main() {
  %id = call i32 @get_global_id(i32 0)
  %slot = getelementptr ptr, ptr @vtable.1, i32 %id
  %result = call i32 @run(ptr %slot)
  ret i32 %result
}

declare i32 @get_global_id(i32)
