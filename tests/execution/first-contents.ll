; Initialised work-group memory, a mutable global, and 32- and 64-bit atomics in one work-group array.
; entry: main
; global: 8
; local: 4
; expect return = i64:0x1E0000001C,0x1E0000001C,0x1E0000001C,0x1E0000001C,0x1E0000001C,0x1E0000001C,0x1E0000001C,0x1E0000001C

@shared = addrspace(3) global { i64, i32, i32 } { i64 10, i32 2, i32 30 }
@step = addrspace(1) global i32 3

define spir_kernel i64 @main() {
  %step = load i32, ptr addrspace(1) @step
  %low = getelementptr i8, ptr addrspace(3) @shared, i32 8
  %1 = atomicrmw add ptr addrspace(3) @shared, i64 1 monotonic
  %2 = atomicrmw add ptr addrspace(3) %low, i32 %step monotonic
  call void @llvm.amdgcn.s.barrier()
  %first = load i64, ptr addrspace(3) @shared
  %rest = load i64, ptr addrspace(3) %low
  %sum = add i64 %first, %rest
  ret i64 %sum
}
