; No flag lets a driver drop a conversion that rounds.
; option: --fast-math
; set real = f32:1.0001
; set whole = i32:16777217
; expect real = f32:1
; expect whole = i32:16777216

define void @main(ptr %real, ptr %whole) {
  %x = load float, ptr %real
  %short = fptrunc float %x to half
  %rounded = fpext half %short to float
  store float %rounded, ptr %real
  %n = load i32, ptr %whole
  %near = sitofp i32 %n to float
  %back = fptosi float %near to i32
  store i32 %back, ptr %whole
  ret void
}
