; A struct is moved one member at a time.
; option: --print-after split-composites
; golden: listing

define void @main(ptr %in, ptr %out) {
  %pair = load { i32, float }, ptr %in
  %changed = insertvalue { i32, float } %pair, i32 7, 0
  store { i32, float } %changed, ptr %out
  ret void
}
