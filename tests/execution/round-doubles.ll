; Ties, and fractions beyond the precision of a float.
; entry: nearest
; set x = f64:1.5,-2.5,3000000000.75,-0.25
; expect return = f64:2,-2,3000000001,-0

declare <4 x double> @llvm.rint.v4f64(<4 x double>)
define <4 x double> @nearest(<4 x double> %x) {
  %r = call <4 x double> @llvm.rint.v4f64(<4 x double> %x)
  ret <4 x double> %r
}

; entry: toward_zero
; set x = f64:20000000.25,-3000000000.75,-inf,-0.25
; expect return = f64:20000000,-3000000000,-inf,-0

declare <4 x double> @llvm.trunc.v4f64(<4 x double>)
define <4 x double> @toward_zero(<4 x double> %x) {
  %r = call <4 x double> @llvm.trunc.v4f64(<4 x double> %x)
  ret <4 x double> %r
}
