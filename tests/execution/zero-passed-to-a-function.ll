; Once a driver has inlined the function, x * 0 must still keep the sign of x, and give NaN for an infinity. The
; remainders make the function large enough to keep.
; set in = f32:-1,inf,3
; set out = zeros:12
; expect out = f32:-0,nan,6

define void @main(ptr %in, ptr %out) {
  call void @scale(ptr %in, ptr %out, i32 0, float 0.0)
  call void @scale(ptr %in, ptr %out, i32 1, float 0.0)
  call void @scale(ptr %in, ptr %out, i32 2, float 2.0)
  ret void
}

define internal void @scale(ptr %in, ptr %out, i32 %i, float %factor) {
  %from = getelementptr float, ptr %in, i32 %i
  %to = getelementptr float, ptr %out, i32 %i
  %x = load float, ptr %from
  %lanes = insertelement <16 x float> zeroinitializer, float %x, i32 0
  %unused = frem <16 x float> %lanes, %lanes
  %product = fmul float %x, %factor
  store float %product, ptr %to
  ret void
}
