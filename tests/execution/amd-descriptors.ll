; AMD's descriptors, wherever a shader may find them.
target datalayout = "e-p6:32:32-p7:160:256:256:32-p8:128:128"
target triple = "amdgcn--"

; The same offset in two tables is two buffers, and only those of the first table are numbered.
; entry: two_tables
; set cb1 = f32:1,2
; set second.16 = f32:10,20
; expect return = f32:22
define amdgpu_ps float @two_tables(ptr addrspace(6) inreg %first, ptr addrspace(6) inreg %second) {
  %a.place = getelementptr i8, ptr addrspace(6) %first, i32 16
  %b.place = getelementptr i8, ptr addrspace(6) %second, i32 16
  %a = load <4 x i32>, ptr addrspace(6) %a.place
  %b = load <4 x i32>, ptr addrspace(6) %b.place
  %x = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %a, i32 4, i32 0)
  %y = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %b, i32 4, i32 0)
  %sum = fadd float %x, %y
  ret float %sum
}

; Each invocation picks a buffer from an array. The index comes before the table in the sum, as Mesa has it.
; entry: array
; global: 3
; option: --parameter table.32=array:3
; set table.32 = u32:5
; set table.48 = u32:6,0
; set table.64 = u32:7,0,0
; set which = u32:2,0,1
; expect return = u32:7,12,5,4,6,8
define amdgpu_cs <2 x i32> @array(ptr addrspace(6) inreg %table, i32 %which) {
  %start = ptrtoint ptr addrspace(6) %table to i32
  %scaled = shl i32 %which, 4
  %offset = add i32 %scaled, 32
  %address = add i32 %offset, %start
  %place = inttoptr i32 %address to ptr addrspace(6)
  %buffer = load <4 x i32>, ptr addrspace(6) %place
  %first = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %buffer, i32 0, i32 0, i32 0)
  %bytes = extractelement <4 x i32> %buffer, i32 2
  %half = insertelement <2 x i32> undef, i32 %first, i32 0
  %both = insertelement <2 x i32> %half, i32 %bytes, i32 1
  ret <2 x i32> %both
}

; A descriptor that the shader makes has the shader's own bound, and so has a fat pointer into it.
; entry: made
; set words = u32:1,2,3,4
; expect words = u32:1,9,3,4
; expect return = u32:0
define amdgpu_kernel i32 @made(ptr addrspace(1) %words) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p1(ptr addrspace(1) %words, i16 0, i32 8, i32 0)
  %fat = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
  %inside = getelementptr i32, ptr addrspace(7) %fat, i32 1
  %outside = getelementptr i32, ptr addrspace(7) %fat, i32 2
  store i32 9, ptr addrspace(7) %inside
  store i32 9, ptr addrspace(7) %outside
  %seen = load i32, ptr addrspace(7) %outside
  ret i32 %seen
}

; An image's size lies in bit fields, one less than it is. Navi splits the width between two words.
; entry: size
; option: --extent image=1027x5
; expect return = u32:1026,4
define amdgpu_cs <2 x i32> @size(<8 x i32> inreg %image) {
  %texel = call float @llvm.amdgcn.image.load.2d.f32.i32(i32 1, i32 0, i32 0, <8 x i32> %image, i32 0, i32 0)
  %one = extractelement <8 x i32> %image, i32 1
  %two = extractelement <8 x i32> %image, i32 2
  %low = lshr i32 %one, 30
  %high = and i32 %two, 4095
  %raised = shl i32 %high, 2
  %width = or i32 %raised, %low
  %rest = lshr i32 %two, 14
  %height = and i32 %rest, 16383
  %half = insertelement <2 x i32> undef, i32 %width, i32 0
  %both = insertelement <2 x i32> %half, i32 %height, i32 1
  ret <2 x i32> %both
}

; These are only measured: a buffer that constant loads use, and an image in a table of its own.
; entry: measured
; option: --extent second.32=3x5
; set first.0 = u32:7,0,0
; expect return = u32:23
define amdgpu_cs i32 @measured(ptr addrspace(6) inreg %first, ptr addrspace(6) inreg %second) {
  %buffer = load <4 x i32>, ptr addrspace(6) %first
  %place = getelementptr i8, ptr addrspace(6) %second, i32 32
  %image = load <8 x i32>, ptr addrspace(6) %place
  %constant = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %buffer, i32 0, i32 0)
  %bytes = extractelement <4 x i32> %buffer, i32 2
  %word = extractelement <8 x i32> %image, i32 2
  %height = lshr i32 %word, 14
  %part = add i32 %constant, %bytes
  %sum = add i32 %part, %height
  ret i32 %sum
}

; A descriptor may be one wide integer, and one that only constant loads use answers to its parameter's name.
; entry: wide
; set words = u32:7,8
; expect return = u32:8
define amdgpu_cs i32 @wide(i128 inreg %words) {
  %buffer = bitcast i128 %words to <4 x i32>
  %second = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %buffer, i32 4, i32 0, i32 0)
  ret i32 %second
}

; entry: named_constants
; set constants = u32:7,8
; expect return = u32:8
define amdgpu_cs i32 @named_constants(<4 x i32> inreg %constants) {
  %second = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %constants, i32 4, i32 0)
  ret i32 %second
}

; Zero times infinity is zero, and a vote of constants needs no other lane.
; entry: legacy
; global: 2
; set x = f32:0,2
; set y = f32:inf,3
; expect return = f32:1,7
define amdgpu_ps float @legacy(float %x, float %y) {
  %sum = call float @llvm.amdgcn.fma.legacy(float %x, float %y, float 1.0)
  %any = call i1 @llvm.amdgcn.wqm.vote(i1 true)
  %result = select i1 %any, float %sum, float 0.0
  ret float %result
}

declare float @llvm.amdgcn.s.buffer.load.f32(<4 x i32>, i32, i32)
declare i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32>, i32, i32)
declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32)
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p1(ptr addrspace(1), i16, i32, i32)
declare float @llvm.amdgcn.image.load.2d.f32.i32(i32, i32, i32, <8 x i32>, i32, i32)
declare float @llvm.amdgcn.fma.legacy(float, float, float)
declare i1 @llvm.amdgcn.wqm.vote(i1)
