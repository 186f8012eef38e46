; Only odd invocations go round the first loop again and load x anew. So x varies, and the second loop comes to its
; barrier on different trips.
; Expected values: a model of the source in Python.
;
; Source (OpenCL C, clang 14 -O1):
;   kernel void k(global uint *own, global uint *out, int n, int m) {
;     local uint tile[2][16], size;
;     uint l = get_local_id(0), a = l + 1, x, i = 0;
;     if (l == 0) size = 1;
;     barrier(CLK_LOCAL_MEM_FENCE);
;     do {
;       x = size;
;       if (i == m) { barrier(CLK_LOCAL_MEM_FENCE); if (l == 0) size = 3; barrier(CLK_LOCAL_MEM_FENCE); }
;     } while (i++ < (l & 1));
;     barrier(CLK_LOCAL_MEM_FENCE);
;     for (uint k = 0, r = 0;;) {
;       own[l] = a = a * 3 + own[l];
;       if (++k < x) continue;
;       k = 0;
;       tile[r & 1][l] = a;
;       barrier(CLK_LOCAL_MEM_FENCE);
;       a += tile[r & 1][l ^ 9];
;       if (++r == n) break;
;     }
;     out[l] = a;
;   }
;
; entry: k
; global: 16
; local: 16
; set own = zeros:64
; set out = zeros:64
; set n = i32:3
; set m = i32:0
; expect out = u32:2143392,519072,2590560,966240,3037728,1413408,3484896,1860576,519072,2143392,966240,2590560,1413408,3037728,1860576,3484896

target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir"

@k.tile = internal unnamed_addr addrspace(3) global [2 x [16 x i32]] undef, align 4
@k.size = internal unnamed_addr addrspace(3) global i32 undef, align 4

define spir_kernel void @k(i32 addrspace(1)* %own, i32 addrspace(1)* %out, i32 %n, i32 %m) {
entry:
  %call = call spir_func i32 @_Z12get_local_idj(i32 0)
  %add = add i32 %call, 1
  %cmp = icmp eq i32 %call, 0
  br i1 %cmp, label %if.then, label %if.end

if.then:
  store i32 1, i32 addrspace(3)* @k.size, align 4
  br label %if.end

if.end:
  call spir_func void @_Z7barrierj(i32 1)
  %and = and i32 %call, 1
  br label %do.body

do.body:
  %i.0 = phi i32 [ 0, %if.end ], [ %inc, %do.cond ]
  %0 = load i32, i32 addrspace(3)* @k.size, align 4
  %cmp1 = icmp eq i32 %i.0, %m
  br i1 %cmp1, label %if.then2, label %do.cond

if.then2:
  call spir_func void @_Z7barrierj(i32 1)
  br i1 %cmp, label %if.then4, label %if.end5

if.then4:
  store i32 3, i32 addrspace(3)* @k.size, align 4
  br label %if.end5

if.end5:
  call spir_func void @_Z7barrierj(i32 1)
  br label %do.cond

do.cond:
  %inc = add nuw nsw i32 %i.0, 1
  %cmp7 = icmp ult i32 %i.0, %and
  br i1 %cmp7, label %do.body, label %do.end

do.end:
  call spir_func void @_Z7barrierj(i32 1)
  %arrayidx = getelementptr inbounds i32, i32 addrspace(1)* %own, i32 %call
  %xor = xor i32 %call, 9
  br label %for.cond

for.cond:
  %a.0 = phi i32 [ %add, %do.end ], [ %a.0.be, %for.cond.backedge ]
  %k.0 = phi i32 [ 0, %do.end ], [ %k.0.be, %for.cond.backedge ]
  %r.0 = phi i32 [ 0, %do.end ], [ %r.0.be, %for.cond.backedge ]
  %mul = mul i32 %a.0, 3
  %1 = load i32, i32 addrspace(1)* %arrayidx, align 4
  %add8 = add i32 %1, %mul
  store i32 %add8, i32 addrspace(1)* %arrayidx, align 4
  %inc10 = add i32 %k.0, 1
  %cmp11 = icmp ult i32 %inc10, %0
  br i1 %cmp11, label %for.cond.backedge, label %if.end13

for.cond.backedge:
  %a.0.be = phi i32 [ %add8, %for.cond ], [ %add20, %if.end13 ]
  %k.0.be = phi i32 [ %inc10, %for.cond ], [ 0, %if.end13 ]
  %r.0.be = phi i32 [ %r.0, %for.cond ], [ %inc21, %if.end13 ]
  br label %for.cond

if.end13:
  %and14 = and i32 %r.0, 1
  %arrayidx16 = getelementptr inbounds [2 x [16 x i32]], [2 x [16 x i32]] addrspace(3)* @k.tile, i32 0, i32 %and14, i32 %call
  store i32 %add8, i32 addrspace(3)* %arrayidx16, align 4
  call spir_func void @_Z7barrierj(i32 1)
  %arrayidx19 = getelementptr inbounds [2 x [16 x i32]], [2 x [16 x i32]] addrspace(3)* @k.tile, i32 0, i32 %and14, i32 %xor
  %2 = load i32, i32 addrspace(3)* %arrayidx19, align 4
  %add20 = add i32 %2, %add8
  %inc21 = add i32 %r.0, 1
  %cmp22 = icmp eq i32 %inc21, %n
  br i1 %cmp22, label %if.then23, label %for.cond.backedge

if.then23:
  %arrayidx25 = getelementptr inbounds i32, i32 addrspace(1)* %out, i32 %call
  store i32 %add20, i32 addrspace(1)* %arrayidx25, align 4
  ret void
}

declare spir_func i32 @_Z12get_local_idj(i32)

declare spir_func void @_Z7barrierj(i32)
