; Some devices take subnormal doubles for zero. An operation that has one as a constant is exact all the same.
; set in = f64:0,3,1e-320,-1e-320
; set out = zeros:64
; expect out = f64:4.9406564584124654e-324,3,1.4821969375237396e-323,1,1e-320,4.9406564584124654e-324,1,1e-320

define void @main(ptr %in, ptr %out) {
  %pair = load <2 x double>, ptr %in
  %small_at = getelementptr double, ptr %in, i32 2
  %small = load <2 x double>, ptr %small_at
  %sum = fadd <2 x double> %pair, <double 0x1, double 0x1>
  %three = extractelement <2 x double> %pair, i32 1
  %product = fmul double %three, 0x1
  %tiny = extractelement <2 x double> %small, i32 0
  %is_above = fcmp ogt double %tiny, 0x1
  %above = select i1 %is_above, double 1.0, double 0.0
  %larger = call <2 x double> @llvm.maxnum.v2f64(<2 x double> %small, <2 x double> <double 0x1, double 0x1>)
  %quotient = fdiv double %tiny, 0x7E8
  %zero = extractelement <2 x double> %pair, i32 0
  %difference = fsub double 0x7E8, %zero

  store <2 x double> %sum, ptr %out
  %at2 = getelementptr double, ptr %out, i32 2
  store double %product, ptr %at2
  %at3 = getelementptr double, ptr %out, i32 3
  store double %above, ptr %at3
  %at4 = getelementptr double, ptr %out, i32 4
  store <2 x double> %larger, ptr %at4
  %at6 = getelementptr double, ptr %out, i32 6
  store double %quotient, ptr %at6
  %at7 = getelementptr double, ptr %out, i32 7
  store double %difference, ptr %at7
  ret void
}
