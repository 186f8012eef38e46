; The records and flags that came after those of typed.ll, up to LLVM 19.
target datalayout = "e-p:64:64-i64:64"
target triple = "spir64-unknown-unknown"

@table = constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@resolved = ifunc void (), ptr @resolver

define internal ptr @resolver() {
  ret ptr null
}

define range(i32 0, 99) i32 @flags(i32 %x, float %y, i128 range(i128 1, 18446744073709551617) %wide, ptr byref(i64) %copy) {
  %a = or disjoint i32 %x, 1
  %b = trunc nuw nsw i32 %a to i8
  %c = zext nneg i8 %b to i32
  %d = uitofp nneg i32 %c to float
  %e = fneg reassoc float %d
  %f = fmul contract afn float %e, %y
  %g = fadd contract float %f, %y
  %is_less = fcmp nnan olt float %g, %y
  %h = select nsz i1 %is_less, float %g, float poison
  %i = freeze float %h
  %j = call afn float @llvm.sin.f32(float %i)
  call void @llvm.assume(i1 true) [ "align"(ptr %copy, i64 8) ]
  %k = fptoui float %j to i32
  %at = getelementptr nuw i32, ptr getelementptr inbounds inrange(-4, 12) (i8, ptr @table, i64 4), i32 %k
  %l = load i32, ptr %at
  %m = load i32, ptr %copy
  %n = add i32 %l, %m
  ret i32 %n
}

; A bfloat and an i16 are the same type in the IR, and their sums have the same opcode in bitcode.
define { bfloat, i16 } @sums({ [2 x i16], <2 x bfloat> } %both) {
  %whole = extractvalue { [2 x i16], <2 x bfloat> } %both, 0, 1
  %lanes = extractvalue { [2 x i16], <2 x bfloat> } %both, 1
  %doubled = fmul <2 x bfloat> %lanes, splat (bfloat 2.0)
  %real = extractelement <2 x bfloat> %doubled, i32 1
  %real_sum = fadd bfloat %real, 1.5
  %bits = bitcast bfloat %real_sum to i16
  %whole_sum = add i16 %whole, %bits
  %product = mul i16 %bits, %whole_sum
  %one = insertvalue { bfloat, i16 } poison, bfloat %real_sum, 0
  %two = insertvalue { bfloat, i16 } %one, i16 %product, 1
  ret { bfloat, i16 } %two
}

define i32 @atomics(ptr addrspace(1) %words, ptr addrspace(1) %reals, i32 %x, float %y) {
  %a = atomicrmw sub ptr addrspace(1) %words, i32 %x syncscope("workgroup") seq_cst, align 4
  %b = atomicrmw and ptr addrspace(1) %words, i32 %a monotonic
  %c = atomicrmw nand ptr addrspace(1) %words, i32 %b monotonic
  %d = atomicrmw or ptr addrspace(1) %words, i32 %c monotonic
  %e = atomicrmw xor ptr addrspace(1) %words, i32 %d monotonic
  %f = atomicrmw max ptr addrspace(1) %words, i32 %e monotonic
  %g = atomicrmw min ptr addrspace(1) %words, i32 %f monotonic
  %h = atomicrmw umin ptr addrspace(1) %words, i32 %g monotonic
  %i = atomicrmw uinc_wrap ptr addrspace(1) %words, i32 %h monotonic
  %j = atomicrmw udec_wrap ptr addrspace(1) %words, i32 %i monotonic
  %k = atomicrmw fadd ptr addrspace(1) %reals, float %y monotonic
  %l = atomicrmw fsub ptr addrspace(1) %reals, float %k monotonic
  %m = atomicrmw fmax ptr addrspace(1) %reals, float %l monotonic
  %n = atomicrmw fmin ptr addrspace(1) %reals, float %m monotonic
  ret i32 %j
}

define void @sized(ptr addrspace(1) %out, ptr addrspace(1) %in) !reqd_work_group_size !0 {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 16 %out, ptr addrspace(1) align 4 %in, i64 32, i1 false)
  ret void
}

define void @refused_function() {
  call void @resolved()
  ret void
}

define void @refused_type(ptr %out, target("spirv.Pipe", 0) %pipe) {
  store <vscale x 4 x i32> zeroinitializer, ptr %out
  ret void
}

define i32 @refused_jump(i32 %x) {
  %y = callbr i32 asm "", "=r,!i"() to label %on [label %away]
on:
  ret i32 %y
away:
  ret i32 %x
}

declare i32 @__CxxFrameHandler3(...)

define i32 @windows_exceptions(i32 %x) personality ptr @__CxxFrameHandler3 {
  %y = invoke ptr @resolver() to label %done unwind label %clean
clean:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %catch] unwind to caller
catch:
  %pad = catchpad within %switch [ptr null]
  catchret from %pad to label %done
done:
  %result = phi i32 [ %x, %0 ], [ 0, %catch ]
  ret i32 %result
}

!0 = !{i32 8, i32 4, i32 2}
