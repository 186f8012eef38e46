; Variables, a struct copy and a pointer to a local all become values. Typed pointers, as clang 14 writes at -O0.
; golden: asm
; set in = f32:3,4
; expect return = f32:25

%pair = type { float, float }

define internal float @square(float* %from) {
  %from.addr = alloca float*
  store float* %from, float** %from.addr
  %1 = load float*, float** %from.addr
  %2 = load float, float* %1
  %squared = fmul float %2, %2
  ret float %squared
}

define float @main(%pair* %in) {
  %copy = alloca %pair
  %1 = bitcast %pair* %copy to i8*
  %2 = bitcast %pair* %in to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 4 %1, i8* align 4 %2, i64 8, i1 false)
  %x = getelementptr %pair, %pair* %copy, i32 0, i32 0
  %y = getelementptr %pair, %pair* %copy, i32 0, i32 1
  %xx = call float @square(float* %x)
  %yy = call float @square(float* %y)
  %sum = fadd float %xx, %yy
  ret float %sum
}

declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
