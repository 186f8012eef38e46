; OpenCL's `length` and `normalize` hold where the squares would overflow or vanish, and at zero and infinity.

declare i32 @get_global_id(i32)

; entry: halves
; global: 6
; set in = f16:3,-4,30000,40000,0.0003,0.0004,0,-0,-inf,7,nan,1
; expect lengths = f16:5,50000,0.0005,0,inf,nan ulp 4
; expect directions = f16:0.6,-0.8,0.6,0.8,0.6,0.8,0,-0,-1,0,nan,nan ulp 4

declare half @_Z6lengthDv2_Dh(<2 x half>)
declare <2 x half> @_Z9normalizeDv2_Dh(<2 x half>)

define void @halves(ptr %in, ptr %lengths, ptr %directions) {
  %id = call i32 @get_global_id(i32 0)
  %from = getelementptr <2 x half>, ptr %in, i32 %id
  %x = load <2 x half>, ptr %from
  %length = call half @_Z6lengthDv2_Dh(<2 x half> %x)
  %length_at = getelementptr half, ptr %lengths, i32 %id
  store half %length, ptr %length_at
  %direction = call <2 x half> @_Z9normalizeDv2_Dh(<2 x half> %x)
  %direction_at = getelementptr <2 x half>, ptr %directions, i32 %id
  store <2 x half> %direction, ptr %direction_at
  ret void
}

; entry: floats
; global: 6
; set in = f32:3,-4,1.8e38,2.4e38,3e-37,4e-37,0,-0,-inf,7,nan,1
; expect lengths = f32:5,3e38,5e-37,0,inf,nan ulp 4
; expect directions = f32:0.6,-0.8,0.6,0.8,0.6,0.8,0,-0,-1,0,nan,nan ulp 4

declare float @_Z6lengthDv2_f(<2 x float>)
declare <2 x float> @_Z9normalizeDv2_f(<2 x float>)

define void @floats(ptr %in, ptr %lengths, ptr %directions) {
  %id = call i32 @get_global_id(i32 0)
  %from = getelementptr <2 x float>, ptr %in, i32 %id
  %x = load <2 x float>, ptr %from
  %length = call float @_Z6lengthDv2_f(<2 x float> %x)
  %length_at = getelementptr float, ptr %lengths, i32 %id
  store float %length, ptr %length_at
  %direction = call <2 x float> @_Z9normalizeDv2_f(<2 x float> %x)
  %direction_at = getelementptr <2 x float>, ptr %directions, i32 %id
  store <2 x float> %direction, ptr %direction_at
  ret void
}

; entry: doubles
; global: 6
; set in = f64:3,-4,9e307,1.2e308,3e-307,4e-307,0,-0,-inf,7,nan,1
; expect lengths = f64:5,1.5e308,5e-307,0,inf,nan ulp 4
; expect directions = f64:0.6,-0.8,0.6,0.8,0.6,0.8,0,-0,-1,0,nan,nan ulp 4

declare double @_Z6lengthDv2_d(<2 x double>)
declare <2 x double> @_Z9normalizeDv2_d(<2 x double>)

define void @doubles(ptr %in, ptr %lengths, ptr %directions) {
  %id = call i32 @get_global_id(i32 0)
  %from = getelementptr <2 x double>, ptr %in, i32 %id
  %x = load <2 x double>, ptr %from
  %length = call double @_Z6lengthDv2_d(<2 x double> %x)
  %length_at = getelementptr double, ptr %lengths, i32 %id
  store double %length, ptr %length_at
  %direction = call <2 x double> @_Z9normalizeDv2_d(<2 x double> %x)
  %direction_at = getelementptr <2 x double>, ptr %directions, i32 %id
  store <2 x double> %direction, ptr %direction_at
  ret void
}
