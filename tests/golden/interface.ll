; One resource of each kind that a kernel can have.
; golden: reflection

@counter = addrspace(1) global i32 41

define spir_kernel float @main(ptr addrspace(1) %data, i8 %small, <4 x float> %vector, ptr addrspace(3) %shared,
                               ptr byval([200 x i8]) %block, ptr addrspace(1) %unused) {
  %large = alloca [1000 x float]
  %index = atomicrmw add ptr addrspace(1) @counter, i32 1 monotonic
  %slot = getelementptr float, ptr %large, i32 %index
  %constant = load float, ptr addrspace(11) null
  store float %constant, ptr %slot
  store i8 %small, ptr addrspace(3) %shared
  store <4 x float> %vector, ptr addrspace(1) %data
  %result = load float, ptr %large
  ret float %result
}
