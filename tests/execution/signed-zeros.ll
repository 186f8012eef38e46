; Arithmetic with a constant zero, which a driver may be tempted to fold.
; entry: main
; set in = f32:-0,inf,0,-2
; set out = zeros:24
; expect out = f32:0,nan,0,-0,0,-0

define void @main(ptr %in, ptr %out) {
  %all = load <4 x float>, ptr %in
  %minus.zero = extractelement <4 x float> %all, i32 0
  %infinity = extractelement <4 x float> %all, i32 1
  %zero = extractelement <4 x float> %all, i32 2
  %negative = extractelement <4 x float> %all, i32 3
  %sum = fadd float %minus.zero, 0.0
  %invalid = fmul float %infinity, 0.0
  %difference = fsub float 0.0, %zero
  %product = fmul float %negative, 0.0
  %positive = fcmp ogt float %negative, 0.0
  %chosen = select i1 %positive, float -1.0, float 0.0
  %quotient = fdiv float 0.0, %negative
  %1 = insertvalue [6 x float] poison, float %sum, 0
  %2 = insertvalue [6 x float] %1, float %invalid, 1
  %3 = insertvalue [6 x float] %2, float %difference, 2
  %4 = insertvalue [6 x float] %3, float %product, 3
  %5 = insertvalue [6 x float] %4, float %chosen, 4
  %6 = insertvalue [6 x float] %5, float %quotient, 5
  store [6 x float] %6, ptr %out
  ret void
}
