; Calls of a function of some 4,000 instructions, so many that they are shared even in a loop.

; Two spin locks, each with enough calls between its attempt and its branch for those to be shared. Both loops must still
; be seen to wait, although what they read now passes through variables.
; Expected values: by hand. Each of the four invocations adds 1 to both counters, and frees both locks.
; entry: locks
; option: --features desktop,-avoid-loop-passes
; global: 4
; local: 4
; set memory = zeros:32
; expect memory = i32:0,4,_,_,0,4,_,_
define void @locks(ptr %memory) {
entry:
  br label %spin0
spin0:
  %lock0 = getelementptr i32, ptr %memory, i32 0
  %old0 = atomicrmw xchg ptr %lock0, i32 1 seq_cst
  br label %work0
work0:
  %x0.0 = call i32 @mix3(i32 %old0)
  %busy0 = icmp ne i32 %old0, 0
  %x0.1 = call i32 @mix3(i32 %x0.0)
  %x0.2 = call i32 @mix3(i32 %x0.1)
  %x0.3 = call i32 @mix3(i32 %x0.2)
  %x0.4 = call i32 @mix3(i32 %x0.3)
  %x0.5 = call i32 @mix3(i32 %x0.4)
  %x0.6 = call i32 @mix3(i32 %x0.5)
  %x0.7 = call i32 @mix3(i32 %x0.6)
  %x0.8 = call i32 @mix3(i32 %x0.7)
  %x0.9 = call i32 @mix3(i32 %x0.8)
  %x0.10 = call i32 @mix3(i32 %x0.9)
  %x0.11 = call i32 @mix3(i32 %x0.10)
  %x0.12 = call i32 @mix3(i32 %x0.11)
  %x0.13 = call i32 @mix3(i32 %x0.12)
  %x0.14 = call i32 @mix3(i32 %x0.13)
  %x0.15 = call i32 @mix3(i32 %x0.14)
  %x0.16 = call i32 @mix3(i32 %x0.15)
  %x0.17 = call i32 @mix3(i32 %x0.16)
  %x0.18 = call i32 @mix3(i32 %x0.17)
  %x0.19 = call i32 @mix3(i32 %x0.18)
  br i1 %busy0, label %spin0, label %held0
held0:
  %counter0 = getelementptr i32, ptr %lock0, i32 1
  %mixed0 = getelementptr i32, ptr %lock0, i32 2
  %count0 = load i32, ptr %counter0
  %more0 = add i32 %count0, 1
  store i32 %more0, ptr %counter0
  store i32 %x0.19, ptr %mixed0
  store atomic i32 0, ptr %lock0 seq_cst, align 4
  br label %spin1
spin1:
  %lock1 = getelementptr i32, ptr %memory, i32 4
  %old1 = atomicrmw xchg ptr %lock1, i32 1 seq_cst
  br label %work1
work1:
  %x1.0 = call i32 @mix3(i32 %old1)
  %busy1 = icmp ne i32 %old1, 0
  %x1.1 = call i32 @mix3(i32 %x1.0)
  %x1.2 = call i32 @mix3(i32 %x1.1)
  %x1.3 = call i32 @mix3(i32 %x1.2)
  %x1.4 = call i32 @mix3(i32 %x1.3)
  %x1.5 = call i32 @mix3(i32 %x1.4)
  %x1.6 = call i32 @mix3(i32 %x1.5)
  %x1.7 = call i32 @mix3(i32 %x1.6)
  %x1.8 = call i32 @mix3(i32 %x1.7)
  %x1.9 = call i32 @mix3(i32 %x1.8)
  %x1.10 = call i32 @mix3(i32 %x1.9)
  %x1.11 = call i32 @mix3(i32 %x1.10)
  %x1.12 = call i32 @mix3(i32 %x1.11)
  %x1.13 = call i32 @mix3(i32 %x1.12)
  %x1.14 = call i32 @mix3(i32 %x1.13)
  %x1.15 = call i32 @mix3(i32 %x1.14)
  %x1.16 = call i32 @mix3(i32 %x1.15)
  %x1.17 = call i32 @mix3(i32 %x1.16)
  %x1.18 = call i32 @mix3(i32 %x1.17)
  %x1.19 = call i32 @mix3(i32 %x1.18)
  br i1 %busy1, label %spin1, label %held1
held1:
  %counter1 = getelementptr i32, ptr %lock1, i32 1
  %mixed1 = getelementptr i32, ptr %lock1, i32 2
  %count1 = load i32, ptr %counter1
  %more1 = add i32 %count1, 1
  store i32 %more1, ptr %counter1
  store i32 %x1.19, ptr %mixed1
  store atomic i32 0, ptr %lock1 seq_cst, align 4
  ret void
}

; %before is last used early in the loop, and %base only through a sum. Neither may give up its variable to %later.
; Expected values: a native run.
; entry: waiting_values
; option: --features desktop,-avoid-loop-passes
; set out = zeros:4
; set x = i32:5
; expect out = i32:-1062654129
define void @waiting_values(ptr %out, i32 %x) {
entry:
  %first = call i32 @mix3(i32 %x)
  %before = xor i32 %first, %x
  %base = mul i32 %first, %x
  %sum = add i32 %base, 7
  %second = call i32 @mix3(i32 %first)
  %start = xor i32 %second, %base
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %carried = phi i32 [ %start, %entry ], [ %result, %loop ]
  %x0 = xor i32 %carried, %before
  %x1 = call i32 @mix3(i32 %x0)
  %later = mul i32 %x1, 3
  %x2 = call i32 @mix3(i32 %x1)
  %x3 = call i32 @mix3(i32 %x2)
  %x4 = call i32 @mix3(i32 %x3)
  %x5 = call i32 @mix3(i32 %x4)
  %x6 = call i32 @mix3(i32 %x5)
  %x7 = call i32 @mix3(i32 %x6)
  %x8 = call i32 @mix3(i32 %x7)
  %x9 = call i32 @mix3(i32 %x8)
  %x10 = call i32 @mix3(i32 %x9)
  %x11 = call i32 @mix3(i32 %x10)
  %x12 = call i32 @mix3(i32 %x11)
  %x13 = call i32 @mix3(i32 %x12)
  %x14 = call i32 @mix3(i32 %x13)
  %x15 = call i32 @mix3(i32 %x14)
  %x16 = call i32 @mix3(i32 %x15)
  %x17 = call i32 @mix3(i32 %x16)
  %x18 = call i32 @mix3(i32 %x17)
  %x19 = call i32 @mix3(i32 %x18)
  %result = xor i32 %x19, %later
  %next = add i32 %trip, 1
  %repeats = icmp ult i32 %next, 3
  br i1 %repeats, label %loop, label %done
done:
  %all = xor i32 %result, %sum
  store i32 %all, ptr %out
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
