; A device may put objects in any order, so none of these may be called a mismatch.
; entry: two_objects
; behaviour: undefined
; entry: between
; behaviour: undefined

@table = constant [2 x i32] [i32 1, i32 2]

define i32 @two_objects(ptr %buffer) {
  %local = alloca i32
  %is_below = icmp ult ptr %local, %buffer
  br i1 %is_below, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

; Reversing all three objects does not change which is in the middle.
define i32 @between(ptr %buffer) {
  %local = alloca i32
  %first = icmp ult ptr %buffer, %local
  %second = icmp ult ptr %local, @table
  %is_between = icmp eq i1 %first, %second
  br i1 %is_between, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}
