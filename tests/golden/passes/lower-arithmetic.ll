; SPIR-V has no conversion that saturates.
; option: --print-after lower-arithmetic
; golden: listing

define i32 @main(float %x) {
  %whole = call i32 @llvm.fptosi.sat.i32.f32(float %x)
  ret i32 %whole
}

declare i32 @llvm.fptosi.sat.i32.f32(float)
