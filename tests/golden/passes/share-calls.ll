; So many calls of so large a function go through one hub.
; option: --print-after share-calls
; golden: listing

define float @main(float %x0) {
  %x1 = call float @large(float %x0)
  %x2 = call float @large(float %x1)
  %x3 = call float @large(float %x2)
  %x4 = call float @large(float %x3)
  %x5 = call float @large(float %x4)
  %x6 = call float @large(float %x5)
  %x7 = call float @large(float %x6)
  %x8 = call float @large(float %x7)
  %x9 = call float @large(float %x8)
  %x10 = call float @large(float %x9)
  %x11 = call float @large(float %x10)
  %x12 = call float @large(float %x11)
  %x13 = call float @large(float %x12)
  %x14 = call float @large(float %x13)
  %x15 = call float @large(float %x14)
  %x16 = call float @large(float %x15)
  %x17 = call float @large(float %x16)
  %x18 = call float @large(float %x17)
  %x19 = call float @large(float %x18)
  %x20 = call float @large(float %x19)
  %x21 = call float @large(float %x20)
  %x22 = call float @large(float %x21)
  %x23 = call float @large(float %x22)
  %x24 = call float @large(float %x23)
  %x25 = call float @large(float %x24)
  %x26 = call float @large(float %x25)
  ret float %x26
}

define internal float @large(float %x) {
  %first = call float @llvm.fma.f32(float %x, float %x, float %x)
  %second = frem float %first, %x
  ret float %second
}

declare float @llvm.fma.f32(float, float, float)
