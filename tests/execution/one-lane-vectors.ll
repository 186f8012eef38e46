; SPIR-V has no vectors of one lane.
; entry: main
; set in = i16:-2
; expect return = i32:-2

define <1 x i32> @main(ptr %in) {
  %narrow = load <1 x i16>, ptr %in
  %wide = sext <1 x i16> %narrow to <1 x i32>
  ret <1 x i32> %wide
}
