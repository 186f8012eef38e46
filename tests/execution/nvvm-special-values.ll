; A NaN converts to 0 only from a float to 32 bits, and otherwise to the top bit alone. -0 is below +0.
; Expected values: LLVM 22's folding, of libdevice's definitions for the __nv_ functions.

declare i32 @__nv_double2int_rz(double)
declare i32 @llvm.nvvm.d2ui.rn(double)
declare i64 @llvm.nvvm.f2ull.rm(float)
declare i64 @__nv_llrintf(float)
declare i32 @llvm.nvvm.f2i.rp(float)
declare i32 @__nv_ilogbf(float)
declare float @llvm.nvvm.fmin.f(float, float)
declare float @__nv_fmaxf(float, float)
declare float @llvm.nvvm.saturate.f(float)

; entry: from_double
; set x = f64:nan
; expect return = u32:0x80000000,0x80000000

define [2 x i32] @from_double(double %x) {
  %a = call i32 @__nv_double2int_rz(double %x)
  %b = call i32 @llvm.nvvm.d2ui.rn(double %x)
  %1 = insertvalue [2 x i32] poison, i32 %a, 0
  %2 = insertvalue [2 x i32] %1, i32 %b, 1
  ret [2 x i32] %2
}

; entry: to_long
; set x = f32:nan
; expect return = u64:0x8000000000000000,0x8000000000000000

define [2 x i64] @to_long(float %x) {
  %a = call i64 @llvm.nvvm.f2ull.rm(float %x)
  %b = call i64 @__nv_llrintf(float %x)
  %1 = insertvalue [2 x i64] poison, i64 %a, 0
  %2 = insertvalue [2 x i64] %1, i64 %b, 1
  ret [2 x i64] %2
}

; entry: to_int
; set x = f32:nan
; expect return = u32:0,0x80000000

define [2 x i32] @to_int(float %x) {
  %a = call i32 @llvm.nvvm.f2i.rp(float %x)
  %b = call i32 @__nv_ilogbf(float %x)
  %1 = insertvalue [2 x i32] poison, i32 %a, 0
  %2 = insertvalue [2 x i32] %1, i32 %b, 1
  ret [2 x i32] %2
}

; entry: zeros
; set minus = f32:-0
; set plus = f32:0
; expect return = u32:0x80000000,0x80000000,0,0,0

define [5 x float] @zeros(float %minus, float %plus) {
  %a = call float @llvm.nvvm.fmin.f(float %minus, float %plus)
  %b = call float @llvm.nvvm.fmin.f(float %plus, float %minus)
  %c = call float @__nv_fmaxf(float %minus, float %plus)
  %d = call float @__nv_fmaxf(float %plus, float %minus)
  %e = call float @llvm.nvvm.saturate.f(float %minus)
  %1 = insertvalue [5 x float] poison, float %a, 0
  %2 = insertvalue [5 x float] %1, float %b, 1
  %3 = insertvalue [5 x float] %2, float %c, 2
  %4 = insertvalue [5 x float] %3, float %d, 3
  %5 = insertvalue [5 x float] %4, float %e, 4
  ret [5 x float] %5
}
