; The stores at 4, 5 and 6 become one word. The one at 3 is in another word, and a load parts those at 8 and 10.
; option: --print-after merge-stores
; golden: listing

define i32 @main(i32 %index) {
  %array = alloca [3 x i32]
  %at3 = getelementptr i8, ptr %array, i32 3
  %at4 = getelementptr i8, ptr %array, i32 4
  %at5 = getelementptr i8, ptr %array, i32 5
  %at6 = getelementptr i8, ptr %array, i32 6
  %at8 = getelementptr i8, ptr %array, i32 8
  %at10 = getelementptr i8, ptr %array, i32 10
  %chosen = getelementptr i32, ptr %array, i32 %index
  store volatile i8 9, ptr %at3
  store volatile i8 1, ptr %at4
  store volatile i8 2, ptr %at5
  store volatile i16 3, ptr %at6
  store i16 4, ptr %at8
  %result = load i32, ptr %chosen
  store i16 5, ptr %at10
  ret i32 %result
}
