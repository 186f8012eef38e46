; A call through a table of functions, and one through a parameter that turns out to be constant.
; entry: main
; global: 2
; expect return = i32:40,22

@operations = constant [2 x ptr] [ptr @twice, ptr @next]

define internal i32 @twice(i32 %x) {
  %result = shl i32 %x, 1
  ret i32 %result
}

define internal i32 @next(i32 %x) {
  %result = add i32 %x, 1
  ret i32 %result
}

define internal i32 @apply(ptr %function, i32 %x) {
  %slot = alloca ptr
  store ptr %function, ptr %slot
  %loaded = load ptr, ptr %slot
  %result = call i32 %loaded(i32 %x)
  ret i32 %result
}

define i32 @main() {
  %id = call i32 @get_global_id(i32 0)
  %at = getelementptr ptr, ptr @operations, i32 %id
  %chosen = load ptr, ptr %at
  %first = call i32 %chosen(i32 10)
  %second = call i32 @apply(ptr @twice, i32 %first)
  ret i32 %second
}

declare i32 @get_global_id(i32)
