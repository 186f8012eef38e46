; An R600 pixel shader that recolours its input from a constant buffer.
;
;     ll2spv-run shaders/constant-select.ll
;
; Address space 8 is constant buffer 0, and null is its first byte. The buffer holds three vec4:
; a threshold in x, a colour for pixels darker than that, and a lower limit for each channel.
;
; The three invocations below are a dark pixel, a bright one, and one with a NaN, which maxnum replaces.
; entry: main
; global: 3
; set cb0 = f32:0.5,0,0,0,0,0.25,1,1,0.125,0.125,0.125,1
; set input = f32:0.25,1,1,1,0.75,0,0.5,0,nan,0.5,0.5,0.5
; expect output = f32:0.125,0.25,1,1,0.75,0.125,0.5,1,0.125,0.5,0.5,1

target triple = "r600--"

define amdgpu_ps void @main(<4 x float> inreg %pixel) {
  %shadow.address = getelementptr <4 x float>, ptr addrspace(8) null, i32 1
  %limit.address = getelementptr <4 x float>, ptr addrspace(8) null, i32 2
  %settings = load <4 x float>, ptr addrspace(8) null
  %shadow = load <4 x float>, ptr addrspace(8) %shadow.address
  %limit = load <4 x float>, ptr addrspace(8) %limit.address

  %threshold = extractelement <4 x float> %settings, i32 0
  %red = extractelement <4 x float> %pixel, i32 0
  %is.dark = fcmp olt float %red, %threshold
  %chosen = select i1 %is.dark, <4 x float> %shadow, <4 x float> %pixel
  %colour = call <4 x float> @llvm.maxnum.v4f32(<4 x float> %chosen, <4 x float> %limit)

  ; Export to colour target 0.
  call void @llvm.r600.store.swizzle(<4 x float> %colour, i32 0, i32 0)
  ret void
}

declare <4 x float> @llvm.maxnum.v4f32(<4 x float>, <4 x float>)
declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)
