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
  %x27 = call float @large(float %x26)
  %x28 = call float @large(float %x27)
  %x29 = call float @large(float %x28)
  %x30 = call float @large(float %x29)
  %x31 = call float @large(float %x30)
  %x32 = call float @large(float %x31)
  %x33 = call float @large(float %x32)
  %x34 = call float @large(float %x33)
  %x35 = call float @large(float %x34)
  %x36 = call float @large(float %x35)
  %x37 = call float @large(float %x36)
  %x38 = call float @large(float %x37)
  %x39 = call float @large(float %x38)
  %x40 = call float @large(float %x39)
  %x41 = call float @large(float %x40)
  %x42 = call float @large(float %x41)
  ret float %x42
}

define internal float @large(float %x) {
  %first = call float @llvm.fma.f32(float %x, float %x, float %x)
  %second = frem float %first, %x
  %third = frem float %second, %first
  ret float %third
}

declare float @llvm.fma.f32(float, float, float)
