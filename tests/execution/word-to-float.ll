; Each word is just above a tie between two floats. Rounding it twice, first without its top bit, gives the lower.
; global: 3
; set words = u32:2147483777,3221225601,4294967295
; set reals = zeros:12
; expect reals = f32:2147483904,3221225728,4294967296

declare i32 @get_global_id(i32)

define void @main(ptr %words, ptr %reals) {
  %id = call i32 @get_global_id(i32 0)
  %from = getelementptr i32, ptr %words, i32 %id
  %to = getelementptr float, ptr %reals, i32 %id
  %word = load i32, ptr %from
  %real = uitofp i32 %word to float
  store float %real, ptr %to
  ret void
}
