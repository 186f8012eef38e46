; version-1.spv is this file as the first release translated it. It is never regenerated: every later runtime must
; still load it, bind it and get the same results.

@table = constant <{ [4 x i32], [76 x i32] }> <{ [4 x i32] [i32 11, i32 22, i32 33, i32 44], [76 x i32] zeroinitializer }>

define spir_kernel i32 @main(ptr addrspace(1) %data, i16 %bias, ptr addrspace(3) %shared) {
  %large = alloca [400 x i32]
  %id = call i32 @get_global_id(i32 0)
  %index = and i32 %id, 3
  %entry.at = getelementptr i32, ptr @table, i32 %index
  %entry = load i32, ptr %entry.at
  %slot = getelementptr i32, ptr %large, i32 %index
  store i32 %entry, ptr %slot
  %shared.at = getelementptr i16, ptr addrspace(3) %shared, i32 %id
  store i16 %bias, ptr addrspace(3) %shared.at
  %kept = load i16, ptr addrspace(3) %shared.at
  %data.at = getelementptr i16, ptr addrspace(1) %data, i32 %id
  store i16 %kept, ptr addrspace(1) %data.at
  %constant = load i32, ptr addrspace(9) null
  %stored = load i32, ptr %slot
  %result = xor i32 %stored, %constant
  ret i32 %result
}

declare i32 @get_global_id(i32)
