; A padded struct, signed bit-fields, a value parameter, and a barrier.

%record = type { i8, i16, i32 }
@totals = addrspace(3) global [64 x i32] undef

define spir_kernel void @main(ptr addrspace(1) %records, ptr addrspace(1) %out, i32 %bias) {
  %id = call i32 @get_local_id(i32 0)
  %small.at = getelementptr %record, ptr addrspace(1) %records, i32 %id, i32 0
  %medium.at = getelementptr %record, ptr addrspace(1) %records, i32 %id, i32 1
  %large.at = getelementptr %record, ptr addrspace(1) %records, i32 %id, i32 2
  %small = load i8, ptr addrspace(1) %small.at
  %medium = load i16, ptr addrspace(1) %medium.at
  %large = load i32, ptr addrspace(1) %large.at
  %signed = sext i8 %small to i32
  %unsigned = zext i16 %medium to i32
  %product = mul i32 %signed, %unsigned
  %total = xor i32 %product, %large
  %mine = getelementptr i32, ptr addrspace(3) @totals, i32 %id
  store i32 %total, ptr addrspace(3) %mine
  call void @barrier(i32 1)
  %mirror = sub i32 63, %id
  %theirs = getelementptr i32, ptr addrspace(3) @totals, i32 %mirror
  %other = load i32, ptr addrspace(3) %theirs
  %result = add i32 %other, %bias
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

declare i32 @get_local_id(i32)
declare void @barrier(i32)
