; results[i] = base + i * i

target triple = "spir"

define spir_kernel void @squares(ptr addrspace(1) %results, i32 %base) {
  %index = call i32 @get_global_id(i32 0)
  %square = mul i32 %index, %index
  %sum = add i32 %base, %square
  %address = getelementptr i32, ptr addrspace(1) %results, i32 %index
  store i32 %sum, ptr addrspace(1) %address
  ret void
}

declare i32 @get_global_id(i32)
