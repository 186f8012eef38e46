; Moves each instance sideways by cb0[4], then projects it by the columns cb0[0] to cb0[3].
target triple = "r600--"

define internal <4 x float> @constant(i32 %index) {
  %address = getelementptr <4 x float>, ptr addrspace(8) null, i32 %index
  %value = load <4 x float>, ptr addrspace(8) %address
  ret <4 x float> %value
}

; sum + cb0[index] * factor
define internal <4 x float> @add.scaled(<4 x float> %sum, i32 %index, float %factor) {
  %column = call <4 x float> @constant(i32 %index)
  %first = insertelement <4 x float> poison, float %factor, i32 0
  %factors = shufflevector <4 x float> %first, <4 x float> poison, <4 x i32> zeroinitializer
  %scaled = fmul <4 x float> %column, %factors
  %total = fadd <4 x float> %sum, %scaled
  ret <4 x float> %total
}

define amdgpu_vs void @main(<4 x float> inreg %ids, <4 x float> inreg %corner, <4 x float> inreg %place) {
  %id.bits = bitcast <4 x float> %ids to <4 x i32>
  %numbers = sitofp <4 x i32> %id.bits to <4 x float>
  %instance = extractelement <4 x float> %numbers, i32 3
  %moved = call <4 x float> @add.scaled(<4 x float> %corner, i32 4, float %instance)

  %x = extractelement <4 x float> %moved, i32 0
  %y = extractelement <4 x float> %moved, i32 1
  %z = extractelement <4 x float> %moved, i32 2
  %origin = call <4 x float> @constant(i32 3)
  %with.x = call <4 x float> @add.scaled(<4 x float> %origin, i32 0, float %x)
  %with.y = call <4 x float> @add.scaled(<4 x float> %with.x, i32 1, float %y)
  %position = call <4 x float> @add.scaled(<4 x float> %with.y, i32 2, float %z)

  ; (instance, vertex, 1, 1) gives each corner of each instance a tint of its own.
  %tint = shufflevector <4 x float> %numbers, <4 x float> <float 1.0, float 1.0, float 1.0, float 1.0>,
                        <4 x i32> <i32 3, i32 0, i32 4, i32 4>
  call void @llvm.r600.store.swizzle(<4 x float> %position, i32 60, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %place, i32 0, i32 2)
  call void @llvm.r600.store.swizzle(<4 x float> %tint, i32 1, i32 2)
  ret void
}

declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)
