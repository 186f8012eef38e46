; The fp16 in these names is not a type suffix.
; entry: main
; set x = f32:0.3333
; expect return = f32:0.333251953125

declare i16 @llvm.convert.to.fp16.f32(float)
declare float @llvm.convert.from.fp16.f32(i16)
define float @main(float %x) {
  %bits = call i16 @llvm.convert.to.fp16.f32(float %x)
  %r = call float @llvm.convert.from.fp16.f32(i16 %bits)
  ret float %r
}
