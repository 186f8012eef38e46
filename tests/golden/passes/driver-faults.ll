; A driver would fold x * 0 to 0, which is wrong for NaN and for a negative x.
; option: --print-after driver-faults
; golden: listing

define float @main(float %x) {
  %product = fmul float %x, 0.0
  ret float %product
}
