; CUDA's surfaces, which move the bytes of texels whatever their format, and its textures over linear memory.
target triple = "nvptx64-nvidia-cuda"

%Objects = type { i32, i64, i64 }
%Row = type { [2 x i64], i32 }

; Both objects lie in a struct. The last invocation is past both: it clamps its read, and its write is dropped.
; entry: swap_bytes
; global: 4
; option: --extent objects.8=2x1
; option: --extent objects.16=3x1
; option: --format objects.16=rgba8
; set objects = u32:1,0,0,0,0,0
; set objects.8 = u8:1,2,3,4,5,6,7,8
; expect objects.16 = u8:5,3,2,1,9,7,6,5,9,7,6,5
define ptx_kernel void @swap_bytes(ptr byval(%Objects) %objects) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %x = shl i32 %id, 2
  %from.place = getelementptr %Objects, ptr %objects, i32 0, i32 1
  %to.place = getelementptr %Objects, ptr %objects, i32 0, i32 2
  %step = load i32, ptr %objects
  %from = load i64, ptr %from.place
  %to = load i64, ptr %to.place
  %texel = call i32 asm "suld.b.2d.b32.clamp {$0}, [$1, {$2, $3}];", "=r,l,r,r"(i64 %from, i32 %x, i32 0)
  %swapped = call i32 @llvm.bswap.i32(i32 %texel)
  %raised = add i32 %swapped, %step
  call void asm sideeffect "sust.b.2d.b32.zero [$0, {$1, $2}], {$3};", "l,r,r,r"(i64 %to, i32 %x, i32 0, i32 %raised)
  ret void
}

; entry: fetch
; global: 3
; option: --format numbers=r16i
; set numbers = i16:-5,6
; expect return = i32:-5,6,0
define ptx_kernel i32 @fetch(i64 %numbers) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %texel = call {i32, i32, i32, i32} asm "tex.1d.v4.s32.s32 {$0, $1, $2, $3}, [$4, {$5}];", "=r,=r,=r,=r,l,r"(i64 %numbers, i32 %id)
  %first = extractvalue {i32, i32, i32, i32} %texel, 0
  ret i32 %first
}

; An index may step back, and through arrays within arrays. The scale beside them stays what it is.
; entry: nested
; global: 4
; option: --format grid.0=r32i,grid.8=r32i,grid.24=r32i,grid.32=r32i
; set grid = u64:0,0,10,0,0,100
; set grid.0 = i32:1
; set grid.8 = i32:2
; set grid.24 = i32:3
; set grid.32 = i32:4
; expect return = i32:20,10,400,300
define ptx_kernel i32 @nested(ptr byval([2 x %Row]) %grid) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %row = lshr i32 %id, 1
  %odd = and i32 %id, 1
  %back = sub i32 0, %odd
  %second = getelementptr [2 x %Row], ptr %grid, i32 0, i32 %row, i32 0, i32 1
  %place = getelementptr i64, ptr %second, i32 %back
  %scale.place = getelementptr [2 x %Row], ptr %grid, i32 0, i32 %row, i32 1
  %numbers = load i64, ptr %place
  %scale = load i32, ptr %scale.place
  %texel = call {i32, i32, i32, i32} asm "tex.1d.v4.s32.s32 {$0, $1, $2, $3}, [$4, {$5}];", "=r,=r,=r,=r,l,r"(i64 %numbers, i32 0)
  %first = extractvalue {i32, i32, i32, i32} %texel, 0
  %scaled = mul i32 %first, %scale
  ret i32 %scaled
}

; The same behind a pointer, where an option gives the length.
; entry: behind
; global: 2
; option: --parameter row.0=array:2
; option: --format row.0=r32i,row.8=r32i
; set row = u64:0,0,10
; set row.0 = i32:1
; set row.8 = i32:2
; expect return = i32:10,20
define ptx_kernel i32 @behind(ptr %row) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %place = getelementptr i64, ptr %row, i32 %id
  %scale.place = getelementptr %Row, ptr %row, i32 0, i32 1
  %numbers = load i64, ptr %place
  %scale = load i32, ptr %scale.place
  %texel = call {i32, i32, i32, i32} asm "tex.1d.v4.s32.s32 {$0, $1, $2, $3}, [$4, {$5}];", "=r,=r,=r,=r,l,r"(i64 %numbers, i32 0)
  %first = extractvalue {i32, i32, i32, i32} %texel, 0
  %scaled = mul i32 %first, %scale
  ret i32 %scaled
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.bswap.i32(i32)
