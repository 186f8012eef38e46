; SwiftShader would round a large word twice on its way to a float.
; option: --print-after driver-faults
; golden: listing

define float @main(i32 %x) {
  %real = uitofp i32 %x to float
  ret float %real
}
