; Vulkan does not say what the root of a negative number is.
; option: --print-after special-values
; golden: listing

define float @main(float %x) {
  %root = call float @llvm.sqrt.f32(float %x)
  ret float %root
}

declare float @llvm.sqrt.f32(float)
