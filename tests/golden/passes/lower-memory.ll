; A pointer into one buffer becomes an index, and one into either of two a region and an offset.
; option: --print-after lower-memory
; golden: listing

target datalayout = "p:32:32"

define void @main(ptr %a, ptr %b, i32 %i, i1 %which) {
  %at = getelementptr float, ptr %a, i32 %i
  %value = load float, ptr %at
  %either = select i1 %which, ptr %a, ptr %b
  store float %value, ptr %either
  ret void
}
