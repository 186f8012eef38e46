; Each entry has its own name, bindings and description.
; option: --all-entries
; golden: asm
; entry: scale
; option: --all-entries
; golden: reflection

define spir_kernel void @_Z5scalePff(ptr %data, float %factor) {
  %old = load float, ptr %data
  %new = fmul float %old, %factor
  store float %new, ptr %data
  ret void
}

define spir_kernel void @clear(ptr %data) {
  store i32 0, ptr %data
  ret void
}
