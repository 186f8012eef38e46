; Twelve loads of three constants come out as three. LLVM 3.3 syntax.
; golden: asm

define void @main() {
  %test.row0 = load <4 x float> addrspace(9)* null
  %test0 = extractelement <4 x float> %test.row0, i32 0
  %first.row0 = load <4 x float> addrspace(9)* getelementptr ([1024 x <4 x float>] addrspace(9)* null, i64 0, i32 1)
  %first0 = extractelement <4 x float> %first.row0, i32 0
  %second.row0 = load <4 x float> addrspace(9)* getelementptr ([1024 x <4 x float>] addrspace(9)* null, i64 0, i32 2)
  %second0 = extractelement <4 x float> %second.row0, i32 0
  %below0 = fcmp ult float %test0, 1.000000e+00
  %pick0 = select i1 %below0, float %first0, float %second0
  %colour0 = insertelement <4 x float> undef, float %pick0, i32 0
  %test.row1 = load <4 x float> addrspace(9)* null
  %test1 = extractelement <4 x float> %test.row1, i32 1
  %first.row1 = load <4 x float> addrspace(9)* getelementptr ([1024 x <4 x float>] addrspace(9)* null, i64 0, i32 1)
  %first1 = extractelement <4 x float> %first.row1, i32 1
  %second.row1 = load <4 x float> addrspace(9)* getelementptr ([1024 x <4 x float>] addrspace(9)* null, i64 0, i32 2)
  %second1 = extractelement <4 x float> %second.row1, i32 1
  %below1 = fcmp ult float %test1, 1.000000e+00
  %pick1 = select i1 %below1, float %first1, float %second1
  %colour1 = insertelement <4 x float> %colour0, float %pick1, i32 1
  %test.row2 = load <4 x float> addrspace(9)* null
  %test2 = extractelement <4 x float> %test.row2, i32 2
  %first.row2 = load <4 x float> addrspace(9)* getelementptr ([1024 x <4 x float>] addrspace(9)* null, i64 0, i32 1)
  %first2 = extractelement <4 x float> %first.row2, i32 2
  %second.row2 = load <4 x float> addrspace(9)* getelementptr ([1024 x <4 x float>] addrspace(9)* null, i64 0, i32 2)
  %second2 = extractelement <4 x float> %second.row2, i32 2
  %below2 = fcmp ult float %test2, 1.000000e+00
  %pick2 = select i1 %below2, float %first2, float %second2
  %colour2 = insertelement <4 x float> %colour1, float %pick2, i32 2
  %test.row3 = load <4 x float> addrspace(9)* null
  %test3 = extractelement <4 x float> %test.row3, i32 3
  %first.row3 = load <4 x float> addrspace(9)* getelementptr ([1024 x <4 x float>] addrspace(9)* null, i64 0, i32 1)
  %first3 = extractelement <4 x float> %first.row3, i32 3
  %second.row3 = load <4 x float> addrspace(9)* getelementptr ([1024 x <4 x float>] addrspace(9)* null, i64 0, i32 2)
  %second3 = extractelement <4 x float> %second.row3, i32 3
  %below3 = fcmp ult float %test3, 1.000000e+00
  %pick3 = select i1 %below3, float %first3, float %second3
  %colour3 = insertelement <4 x float> %colour2, float %pick3, i32 3
  call void @llvm.R600.store.swizzle(<4 x float> %colour3, i32 0, i32 0)
  ret void
}

declare void @llvm.R600.store.swizzle(<4 x float>, i32, i32)
