; Two spin locks, each with enough calls between its attempt and its branch for those to be shared. Both loops must still
; be seen to wait, although what they read now passes through variables.
; Expected values: by hand. Each of the four invocations adds 1 to both counters, and frees both locks.
; global: 4
; local: 4
; set memory = zeros:32
; expect memory = i32:0,4,_,_,0,4,_,_

define void @main(ptr %memory) {
entry:
  br label %spin0
spin0:
  %lock0 = getelementptr i32, ptr %memory, i32 0
  %old0 = atomicrmw xchg ptr %lock0, i32 1 seq_cst
  br label %work0
work0:
  %a0 = call i32 @mix3(i32 %old0)
  %busy0 = icmp ne i32 %old0, 0
  %b0 = call i32 @mix3(i32 %a0)
  %c0 = call i32 @mix3(i32 %b0)
  %d0 = call i32 @mix3(i32 %c0)
  br i1 %busy0, label %spin0, label %held0
held0:
  %counter0 = getelementptr i32, ptr %lock0, i32 1
  %mixed0 = getelementptr i32, ptr %lock0, i32 2
  %count0 = load i32, ptr %counter0
  %more0 = add i32 %count0, 1
  store i32 %more0, ptr %counter0
  store i32 %d0, ptr %mixed0
  store atomic i32 0, ptr %lock0 seq_cst, align 4
  br label %spin1
spin1:
  %lock1 = getelementptr i32, ptr %memory, i32 4
  %old1 = atomicrmw xchg ptr %lock1, i32 1 seq_cst
  br label %work1
work1:
  %a1 = call i32 @mix3(i32 %old1)
  %busy1 = icmp ne i32 %old1, 0
  %b1 = call i32 @mix3(i32 %a1)
  %c1 = call i32 @mix3(i32 %b1)
  %d1 = call i32 @mix3(i32 %c1)
  br i1 %busy1, label %spin1, label %held1
held1:
  %counter1 = getelementptr i32, ptr %lock1, i32 1
  %mixed1 = getelementptr i32, ptr %lock1, i32 2
  %count1 = load i32, ptr %counter1
  %more1 = add i32 %count1, 1
  store i32 %more1, ptr %counter1
  store i32 %d1, ptr %mixed1
  store atomic i32 0, ptr %lock1 seq_cst, align 4
  ret void
}

define internal i32 @mix3(i32 %0) {
  %2 = call i32 @mix2(i32 %0)
  %3 = call i32 @mix2(i32 %2)
  %4 = call i32 @mix2(i32 %3)
  %5 = call i32 @mix2(i32 %4)
  %6 = call i32 @mix2(i32 %5)
  %7 = call i32 @mix2(i32 %6)
  %8 = call i32 @mix2(i32 %7)
  %9 = call i32 @mix2(i32 %8)
  ret i32 %9
}

define internal i32 @mix2(i32 %0) {
  %2 = call i32 @mix1(i32 %0)
  %3 = call i32 @mix1(i32 %2)
  %4 = call i32 @mix1(i32 %3)
  %5 = call i32 @mix1(i32 %4)
  %6 = call i32 @mix1(i32 %5)
  %7 = call i32 @mix1(i32 %6)
  %8 = call i32 @mix1(i32 %7)
  %9 = call i32 @mix1(i32 %8)
  ret i32 %9
}

define internal i32 @mix1(i32 %0) {
  %2 = call i32 @mix0(i32 %0)
  %3 = call i32 @mix0(i32 %2)
  %4 = call i32 @mix0(i32 %3)
  %5 = call i32 @mix0(i32 %4)
  %6 = call i32 @mix0(i32 %5)
  %7 = call i32 @mix0(i32 %6)
  %8 = call i32 @mix0(i32 %7)
  %9 = call i32 @mix0(i32 %8)
  ret i32 %9
}

define internal i32 @mix0(i32 %x) {
  %sum = add i32 %x, 12345
  %product = mul i32 %sum, %sum
  %high = lshr i32 %product, 9
  %mixed = xor i32 %product, %high
  %top = shl i32 %mixed, 7
  %bottom = lshr i32 %mixed, 25
  %rotated = or i32 %top, %bottom
  ret i32 %rotated
}
