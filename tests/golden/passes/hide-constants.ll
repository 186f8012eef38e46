; A driver that inlines the function would see x * 0 in one of its calls, and fold that wrongly.
; option: --print-after hide-constants
; golden: listing

define float @main(float %x, i32 %n) {
  %a = call float @scale(float %x, float 0.0, i32 %n)
  %b = call float @scale(float %a, float 2.0, i32 %n)
  ret float %b
}

define internal float @scale(float %x, float %factor, i32 %n) {
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %last, label %deeper
last:
  %product = fmul float %x, %factor
  ret float %product
deeper:
  %less = sub i32 %n, 1
  %rest = call float @scale(float %x, float %factor, i32 %less)
  ret float %rest
}
