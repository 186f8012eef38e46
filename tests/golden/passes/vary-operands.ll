; SwiftShader would take the root to have no value, and so %x to be 256 on every trip.
; option: --print-after vary-operands
; golden: listing

define float @main(float %limit) {
entry:
  br label %loop
loop:
  %x = phi float [ 256.0, %entry ], [ %root, %loop ]
  %root = call fast float @llvm.sqrt.f32(float %x)
  %again = fcmp ogt float %root, %limit
  br i1 %again, label %loop, label %done
done:
  ret float %root
}
