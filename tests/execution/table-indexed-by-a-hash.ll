; The top bits of a product that wraps round index a private table, whose element n holds x + n.
; Expected values: by hand. 21 * 0x9E3779B1 is 0xFA8CFB85 in 32 bits, and 21 * 0x85EBCA6B is 0xFC579AC7.
define internal void @fill(ptr %table, i32 %x) {
entry:
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %table, i32 %n
  %element = add i32 %x, %n
  store i32 %element, ptr %at
  %next = add i32 %n, 1
  %repeats = icmp ult i32 %next, 16
  br i1 %repeats, label %loop, label %done
done:
  ret void
}

; entry: direct
; set out = zeros:4
; set x = i32:21
; expect out = i32:36
define void @direct(ptr %out, i32 %x) {
  %table = alloca [16 x i32]
  call void @fill(ptr %table, i32 %x)
  %hash = mul i32 %x, u0x9E3779B1
  %index = lshr i32 %hash, 28
  %at = getelementptr i32, ptr %table, i32 %index
  %element = load i32, ptr %at
  store i32 %element, ptr %out
  ret void
}

; The factor is a constant only once the loop is unrolled, and the product passes through an array.
; entry: unrolled
; set out = zeros:8
; set x = i32:21
; expect out = i32:36,36
define void @unrolled(ptr %out, i32 %x) {
entry:
  %hashes = alloca [2 x i32]
  %table = alloca [16 x i32]
  call void @fill(ptr %table, i32 %x)
  br label %hash
hash:
  %i = phi i32 [ 0, %entry ], [ 1, %hash ]
  %factor = phi i32 [ u0x9E3779B1, %entry ], [ u0x85EBCA6B, %hash ]
  %product = mul i32 %x, %factor
  %kept = getelementptr i32, ptr %hashes, i32 %i
  store i32 %product, ptr %kept
  %hashes_again = icmp eq i32 %i, 0
  br i1 %hashes_again, label %hash, label %read
read:
  %j = phi i32 [ 0, %hash ], [ 1, %read ]
  %found = getelementptr i32, ptr %hashes, i32 %j
  %bits = load i32, ptr %found
  %index = udiv i32 %bits, u0x10000000
  %at = getelementptr i32, ptr %table, i32 %index
  %element = load i32, ptr %at
  %result = getelementptr i32, ptr %out, i32 %j
  store i32 %element, ptr %result
  %reads_again = icmp eq i32 %j, 0
  br i1 %reads_again, label %read, label %done
done:
  ret void
}

; Only the shift wraps round: 3 * 5 << 29 is 0xE0000000.
; entry: shifted
; set out = zeros:4
; set x = i32:3
; expect out = i32:17
define void @shifted(ptr %out, i32 %x) {
  %table = alloca [16 x i32]
  call void @fill(ptr %table, i32 %x)
  %product = mul nuw nsw i32 %x, 5
  %hash = shl i32 %product, 29
  %index = lshr i32 %hash, 28
  %at = getelementptr i32, ptr %table, i32 %index
  %element = load i32, ptr %at
  store i32 %element, ptr %out
  ret void
}

; Only the sum wraps round: 3 * 0xA5000004 is 0xEF00000C.
; entry: summed
; set out = zeros:4
; set x = i32:3
; expect out = i32:17
define void @summed(ptr %out, i32 %x) {
  %table = alloca [16 x i32]
  call void @fill(ptr %table, i32 %x)
  %first = mul nuw i32 %x, u0x51000001
  %second = mul nuw i32 %x, u0x54000003
  %hash = add i32 %first, %second
  %index = lshr i32 %hash, 28
  %at = getelementptr i32, ptr %table, i32 %index
  %element = load i32, ptr %at
  store i32 %element, ptr %out
  ret void
}

; The sum and its products each promise something, but not the same thing.
; entry: mixed
; set out = zeros:4
; set x = i32:3
; expect out = i32:17
define void @mixed(ptr %out, i32 %x) {
  %table = alloca [16 x i32]
  call void @fill(ptr %table, i32 %x)
  %first = mul nuw i32 %x, u0x51000001
  %second = mul nuw i32 %x, u0x54000003
  %hash = add nsw i32 %first, %second
  %index = lshr i32 %hash, 28
  %at = getelementptr i32, ptr %table, i32 %index
  %element = load i32, ptr %at
  store i32 %element, ptr %out
  ret void
}

; The driver finds that the seed is zero, which leaves the product.
; entry: seeded
; set out = zeros:4
; set x = i32:21
; expect out = i32:36
define void @seeded(ptr %out, i32 %x) {
  %table = alloca [16 x i32]
  call void @fill(ptr %table, i32 %x)
  %product = mul i32 %x, u0x9E3779B1
  %first = load i32, ptr %table
  %seed = sub i32 %first, %x
  %hash = xor i32 %product, %seed
  %index = lshr i32 %hash, 28
  %at = getelementptr i32, ptr %table, i32 %index
  %element = load i32, ptr %at
  store i32 %element, ptr %out
  ret void
}

; The driver forwards the product from a store in a buffer to a load.
; entry: stored
; set out = zeros:12
; set x = i32:21
; expect out = i32:36,_,1
define void @stored(ptr %out, i32 %x) {
  %table = alloca [16 x i32]
  call void @fill(ptr %table, i32 %x)
  %product = mul i32 %x, u0x9E3779B1
  %kept = getelementptr i32, ptr %out, i32 1
  %beside = getelementptr i32, ptr %out, i32 2
  store i32 %product, ptr %kept
  store i32 1, ptr %beside
  %hash = load i32, ptr %kept
  %index = lshr i32 %hash, 28
  %at = getelementptr i32, ptr %table, i32 %index
  %element = load i32, ptr %at
  store i32 %element, ptr %out
  ret void
}
