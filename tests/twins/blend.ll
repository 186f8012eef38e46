; A constant-buffer shader with a run-time index, a loop, and comparisons that NaN tells apart.

define amdgpu_ps void @main(<4 x float> inreg %colour) {
entry:
  %threshold = load <4 x float>, ptr addrspace(8) null
  br label %loop
loop:
  %row = phi i32 [ 1, %entry ], [ %next, %loop ]
  %sum = phi <4 x float> [ %colour, %entry ], [ %blended, %loop ]
  %at = getelementptr <4 x float>, ptr addrspace(8) null, i32 %row
  %weight = load <4 x float>, ptr addrspace(8) %at
  %below = fcmp ult <4 x float> %sum, %threshold
  %scaled = fmul <4 x float> %sum, %weight
  %raised = fadd <4 x float> %sum, %weight
  %blended = select <4 x i1> %below, <4 x float> %raised, <4 x float> %scaled
  %next = add i32 %row, 1
  %again = icmp ult i32 %next, 5
  br i1 %again, label %loop, label %done
done:
  %result = call <4 x float> @llvm.maxnum.v4f32(<4 x float> %blended, <4 x float> splat (float 0.25))
  call void @llvm.r600.store.swizzle(<4 x float> %result, i32 0, i32 0)
  ret void
}
