; Every kind of record that LLVM 3.8 to 14 write, in syntax that they all take. typed-N.bc is this file from
; version N of llvm-as, with a bare `byval` before 9, and for 3.8 the subprogram listed in its unit.
target datalayout = "e-p:64:64-i64:64"
target triple = "spir64-unknown-unknown"

%node = type { %link*, i32 }
%link = type { %node, [2 x %node]* }
%packed = type <{ i8, i32 }>
%hidden = type opaque

@0 = private constant [3 x i8] c"ab\00"
@bytes = internal constant [2 x i8] c"\FF\01"
@numbers = addrspace(2) constant [3 x double] [double 1.5, double -0.0, double 0x7FF8000000000001], align 16
@mixed = constant %packed <{ i8 1, i32 -2147483648 }>
@wide = constant [2 x i100] [i100 -1, i100 18446744073709551616]
@first = global %link { %node { %link* @first, i32 7 }, [2 x %node]* null }
@counter = addrspace(1) externally_initialized global i32 0
@outside = external global %hidden
@other_name = alias i32 (i32), i32 (i32)* @twice
@second = alias i8, i8* getelementptr inbounds ([3 x i8], [3 x i8]* @0, i64 0, i64 1)

define internal i32 @twice(i32) {
  %2 = shl nuw nsw i32 %0, 1
  ret i32 %2
}

define void @integers(i32 addrspace(1)* noalias %out, i32, i32 %b) {
  %2 = add nsw i32 %0, %b
  %3 = sub nuw i32 %2, 3
  %4 = mul i32 %3, %0
  %5 = udiv exact i32 %4, %b
  %6 = sdiv i32 %5, %b
  %7 = urem i32 %6, %0
  %8 = srem i32 %7, %b
  %9 = lshr exact i32 %8, %0
  %10 = ashr i32 %9, %b
  %11 = and i32 %10, %2
  %12 = or i32 %11, %3
  %13 = xor i32 %12, %4
  %14 = call i32 @other_name(i32 %13)
  store volatile i32 %14, i32 addrspace(1)* %out, align 2
  ret void
}

define <4 x float> @floats(<4 x float> %v, float %x, half %h, i32 %i) {
  %a = fadd nnan float %x, 0x3FB99999A0000000
  %b = fsub ninf float %a, %x
  %c = fmul nsz float %b, %x
  %d = fdiv fast float %c, %x
  %e = frem arcp float %d, %x
  %more = fadd half %h, 0xH3C00
  %f = fpext half %more to float
  %less = fcmp ult float %e, %f
  %g = select i1 %less, float %e, float %f
  %lane = extractelement <4 x float> %v, i32 %i
  %rounded = fptosi float %lane to i16
  %back = uitofp i16 %rounded to float
  %put = insertelement <4 x float> <float 1.0, float undef, float 2.0, float 3.0>, float %back, i64 1
  %all = insertelement <4 x float> zeroinitializer, float %g, i32 0
  %mixed = shufflevector <4 x float> %put, <4 x float> %all, <4 x i32> <i32 4, i32 1, i32 undef, i32 3>
  ret <4 x float> %mixed
}

define i64 @constants(i64 %i, %packed* byval(%packed) %copy) {
  %at = getelementptr [3 x double], [3 x double] addrspace(2)* @numbers, i64 0, i64 %i
  %number = load double, double addrspace(2)* %at
  %bits = bitcast double %number to i64
  %wide_at = getelementptr [2 x i100], [2 x i100]* @wide, i64 0, i64 %i
  %wide = load i100, i100* %wide_at
  %high = lshr i100 %wide, 60
  %narrow = trunc i100 %high to i64
  %whole = load %packed, %packed* @mixed
  %given = load %packed, %packed* %copy, align 1
  %small = extractvalue %packed %given, 0
  %changed = insertvalue %packed %whole, i8 %small, 0
  %large = extractvalue %packed %changed, 1
  %signed = sext i32 %large to i64
  %letter = load i8, i8* @second
  %byte_at = getelementptr [2 x i8], [2 x i8]* @bytes, i64 0, i8 %letter
  %byte = load i8, i8* %byte_at
  %unsigned = zext i8 %byte to i64
  %next = load %link*, %link** getelementptr (%link, %link* @first, i32 0, i32 0, i32 0)
  %seven_at = getelementptr %link, %link* %next, i32 0, i32 0, i32 1
  %seven = load i32, i32* %seven_at
  %seven_wide = zext i32 %seven to i64
  %a = add i64 %bits, %narrow
  %b = add i64 %a, %signed
  %c = add i64 %b, %unsigned
  %d = add i64 %c, %seven_wide
  %e = xor i64 %d, -9223372036854775808
  ret i64 %e
}

; The blocks are not in the order in which they run, so each kind of operand is used before it is defined.
define i32 @later(i32 addrspace(1)* %data, i32 %x) {
entry:
  %cells = alloca i32, i32 4, align 16
  %element = getelementptr i32, i32 addrspace(1)* %data, i32 1
  br label %start
finish:
  %chosen = phi i32 [ %sum, %start ], [ %sum, %start ], [ 1, %other ]
  %old = atomicrmw add i32 addrspace(1)* %element, i32 %sum seq_cst
  %older = atomicrmw volatile umax i32 addrspace(1)* %data, i32 %sum monotonic
  %oldest = atomicrmw xchg i32 addrspace(1)* @counter, i32 %sum acquire
  %pair = cmpxchg weak i32 addrspace(1)* %place, i32 %old, i32 %sum acq_rel monotonic
  %seen = extractvalue { i32, i1 } %pair, 0
  fence release
  store atomic i32 %older, i32 addrspace(1)* %place release, align 4
  %now = load atomic i32, i32 addrspace(1)* %place acquire, align 4
  %cell = getelementptr i32, i32* %cells, i32 %seen
  store i32 %oldest, i32* %cell
  %kept = load i32, i32* %cells
  %is_less = icmp sle i32 %sum, %now
  %result = select i1 %is_less, i32 %chosen, i32 %kept
  ret i32 %result
other:
  br i1 %is_odd, label %finish, label %never
never:
  unreachable
start:
  %sum = add i32 %x, 5
  %place = getelementptr i32, i32 addrspace(1)* %data, i32 %x
  %is_odd = trunc i32 %x to i1
  switch i32 %x, label %other [ i32 -1, label %finish
                                i32 7, label %finish ]
}

declare i32 @personality(...)
declare i32 @printf(i8*, ...)
declare void @give_up() noreturn

define i32 @calls(i32 %x, i1 %which) personality i32 (...)* @personality {
  %same = call i32 asm "", "=r,0"(i32 %x)
  call void asm sideeffect "", "~{memory}"()
  %printed = call i32 (i8*, ...) @printf(i8* getelementptr ([3 x i8], [3 x i8]* @0, i32 0, i32 0), i32 %x)
  %callee = select i1 %which, i32 (i32)* @twice, i32 (i32)* null
  %result = invoke i32 %callee(i32 %same) to label %returned unwind label %threw
returned:
  br i1 %which, label %done, label %failed
failed:
  call void @give_up()
  br label %done
done:
  ret i32 %result
threw:
  %exception = landingpad { i8*, i32 } cleanup
  resume { i8*, i32 } %exception
}

define double @long_doubles() {
  %third = fdiv x86_fp80 0xK3FFF8000000000000000, 0xK4000C000000000000001
  %a = fptrunc x86_fp80 %third to double
  %fifth = fdiv fp128 0xL00000000000000003FFF000000000000, 0xL00000000000000014001400000000000
  %b = fptrunc fp128 %fifth to double
  %sum = fadd double %a, %b
  ret double %sum
}

define i32 @refused_list(i8* %list) {
  %next = va_arg i8* %list, i32
  ret i32 %next
}

define void @refused_branch() {
  indirectbr i8* blockaddress(@refused_branch, %there), [label %there]
there:
  ret void
}

define i32 @located(i32 %x) !dbg !4 {
  %square = mul i32 %x, %x, !dbg !6
  %cube = mul i32 %square, %x, !dbg !6
  %fourth = mul i32 %cube, %x, !dbg !7
  ret i32 %fourth, !dbg !7
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: 1)
!2 = !DIFile(filename: "located.c", directory: "")
!3 = !DIFile(filename: "included.h", directory: "")
!4 = distinct !DISubprogram(name: "located", scope: !2, file: !2, isDefinition: true, unit: !1)
!5 = !DILexicalBlockFile(scope: !4, file: !3, discriminator: 0)
!6 = !DILocation(line: 3, column: 14, scope: !4)
!7 = !DILocation(line: 9, column: 2, scope: !5)
