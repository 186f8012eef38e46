; A variable that is set in two places becomes a parameter of the block where they meet.
; option: --print-after promote
; golden: listing

define i32 @main(i1 %which, ptr %in) {
  %x = alloca i32
  store i32 1, ptr %x
  br i1 %which, label %change, label %join
change:
  %new = load i32, ptr %in
  store i32 %new, ptr %x
  br label %join
join:
  %result = load i32, ptr %x
  ret i32 %result
}
