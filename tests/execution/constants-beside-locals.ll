; One pointer may address a constant or a local array, so the two share a private array, whose start code must fill in.
; Expected values: by hand.

@floats = internal constant [3 x float] [float 1.5, float -0.0, float 4.0]
@words = internal global [3 x i16] [i16 7, i16 -2, i16 9]

; entry: float_cells
; set out = zeros:4
; set index = i32:2
; expect out = f32:4
; entry: float_cells
; set out = zeros:4
; set index = i32:3
; expect out = f32:0.25
define void @float_cells(ptr %out, i32 %index) {
  %local = alloca [8 x float]
  %own = getelementptr float, ptr %local, i32 %index
  store float 0.25, ptr %own
  %is_listed = icmp ult i32 %index, 3
  %array = select i1 %is_listed, ptr @floats, ptr %local
  %at = getelementptr float, ptr %array, i32 %index
  %element = load float, ptr %at
  store float %element, ptr %out
  ret void
}

; entry: half_a_cell
; set out = zeros:4
; set index = i32:2
; expect out = i32:9
define void @half_a_cell(ptr %out, i32 %index) {
  %local = alloca [8 x i16]
  %own = getelementptr i16, ptr %local, i32 %index
  store i16 5, ptr %own
  %is_listed = icmp ult i32 %index, 3
  %array = select i1 %is_listed, ptr @words, ptr %local
  %at = getelementptr i16, ptr %array, i32 %index
  %element = load i16, ptr %at
  %wide = sext i16 %element to i32
  store i32 %wide, ptr %out
  ret void
}
