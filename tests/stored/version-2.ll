; version-2.spv is this file under --all-entries, as the first release of that format translated it. It is never
; regenerated. It has two entries, of which `main` is recursive and so has a status buffer.

define spir_kernel void @other(ptr addrspace(1) %data, float %value) {
  store float %value, ptr addrspace(1) %data
  ret void
}

define spir_kernel i32 @main(i32 %x) {
  %count = call i32 @count_bits(i32 %x)
  ret i32 %count
}

define internal i32 @count_bits(i32 %x) {
  %is_zero = icmp eq i32 %x, 0
  br i1 %is_zero, label %last, label %deeper
last:
  ret i32 0
deeper:
  %half = lshr i32 %x, 1
  %rest = call i32 @count_bits(i32 %half)
  %bit = and i32 %x, 1
  %count = add i32 %rest, %bit
  ret i32 %count
}
