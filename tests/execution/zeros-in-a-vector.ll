; A constant zero keeps its meaning in a lane beside others: it passes on a sign, and makes NaN of an infinity.
; set in = f32:-1,inf,-0,3
; set out = zeros:32
; expect out = f32:-0,nan,-0,6,-1,inf,0,5

define void @main(ptr %in, ptr %out) {
  %x = load <4 x float>, ptr %in
  %product = fmul <4 x float> %x, <float 0.0, float 0.0, float 0.0, float 2.0>
  %sum = fadd <4 x float> %x, <float 0.0, float 0.0, float 0.0, float 2.0>
  %second = getelementptr <4 x float>, ptr %out, i32 1
  store <4 x float> %product, ptr %out
  store <4 x float> %sum, ptr %second
  ret void
}
