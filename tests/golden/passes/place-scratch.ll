; Each invocation finds its part of the scratch buffer from its ids.
; option: --print-after place-scratch
; golden: listing

define i32 @main(i32 %i, i32 %j) {
  %large = alloca [2000 x i32]
  %written = getelementptr i32, ptr %large, i32 %i
  store i32 1, ptr %written
  %read = getelementptr i32, ptr %large, i32 %j
  %result = load i32, ptr %read
  ret i32 %result
}
