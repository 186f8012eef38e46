; A pointer just before one of two objects survives a cast from 32 to 64 bits.
; entry: main
; set first = i8:1
; expect return = i32:11

define i32 @main(i1 %first) {
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  store i32 11, ptr addrspace(5) %a
  store i32 22, ptr addrspace(5) %b
  %chosen = select i1 %first, ptr addrspace(5) %a, ptr addrspace(5) %b
  %before = getelementptr i32, ptr addrspace(5) %chosen, i32 -1
  %flat = addrspacecast ptr addrspace(5) %before to ptr
  %back = getelementptr i32, ptr %flat, i64 1
  %value = load i32, ptr %back
  ret i32 %value
}
