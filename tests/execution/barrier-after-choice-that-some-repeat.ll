; Only odd invocations go round the first loop again and choose x anew. So x varies, and the second loop comes to its
; barrier on different trips.
; Expected values: a model of the source in Python.
;
; Source (OpenCL C, clang 14 -O2):
;   kernel void k(global uint *own, global uint *out, int n, int m) {
;     local uint tile[2][16];
;     uint l = get_local_id(0), a = l + 1, x, i = 0;
;     do
;       if (i == m) { barrier(CLK_LOCAL_MEM_FENCE); x = 1; } else { own[l] += 5; x = 3; }
;     while (i++ < (l & 1));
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
; expect out = u32:2498912,874592,2946080,1321760,3393248,1768928,3840416,2216096,874592,2498912,1321760,2946080,1768928,3393248,2216096,3840416

target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir"

@k.tile = internal unnamed_addr addrspace(3) global [2 x [16 x i32]] undef, align 4

define spir_kernel void @k(i32 addrspace(1)* %own, i32 addrspace(1)* %out, i32 %n, i32 %m) {
entry:
  %call = call spir_func i32 @_Z12get_local_idj(i32 0)
  %arrayidx = getelementptr inbounds i32, i32 addrspace(1)* %own, i32 %call
  %and = and i32 %call, 1
  br label %do.body

do.body:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %do.cond ]
  %cmp = icmp eq i32 %i.0, %m
  br i1 %cmp, label %if.then, label %if.else

if.then:
  call spir_func void @_Z7barrierj(i32 1)
  br label %do.cond

if.else:
  %0 = load i32, i32 addrspace(1)* %arrayidx, align 4
  %add1 = add i32 %0, 5
  store i32 %add1, i32 addrspace(1)* %arrayidx, align 4
  br label %do.cond

do.cond:
  %x.0 = phi i32 [ 1, %if.then ], [ 3, %if.else ]
  %inc = add nuw nsw i32 %i.0, 1
  %cmp2 = icmp ult i32 %i.0, %and
  br i1 %cmp2, label %do.body, label %do.end

do.end:
  %add = add i32 %call, 1
  call spir_func void @_Z7barrierj(i32 1)
  %xor = xor i32 %call, 9
  br label %for.cond

for.cond:
  %a.0 = phi i32 [ %add, %do.end ], [ %a.0.be, %for.cond.backedge ]
  %k.0 = phi i32 [ 0, %do.end ], [ %k.0.be, %for.cond.backedge ]
  %r.0 = phi i32 [ 0, %do.end ], [ %r.0.be, %for.cond.backedge ]
  %mul = mul i32 %a.0, 3
  %1 = load i32, i32 addrspace(1)* %arrayidx, align 4
  %add4 = add i32 %1, %mul
  store i32 %add4, i32 addrspace(1)* %arrayidx, align 4
  %inc6 = add nuw i32 %k.0, 1
  %cmp7 = icmp ult i32 %inc6, %x.0
  br i1 %cmp7, label %for.cond.backedge, label %if.end9

for.cond.backedge:
  %a.0.be = phi i32 [ %add4, %for.cond ], [ %add16, %if.end9 ]
  %k.0.be = phi i32 [ %inc6, %for.cond ], [ 0, %if.end9 ]
  %r.0.be = phi i32 [ %r.0, %for.cond ], [ %inc17, %if.end9 ]
  br label %for.cond

if.end9:
  %and10 = and i32 %r.0, 1
  %arrayidx12 = getelementptr inbounds [2 x [16 x i32]], [2 x [16 x i32]] addrspace(3)* @k.tile, i32 0, i32 %and10, i32 %call
  store i32 %add4, i32 addrspace(3)* %arrayidx12, align 4
  call spir_func void @_Z7barrierj(i32 1)
  %arrayidx15 = getelementptr inbounds [2 x [16 x i32]], [2 x [16 x i32]] addrspace(3)* @k.tile, i32 0, i32 %and10, i32 %xor
  %2 = load i32, i32 addrspace(3)* %arrayidx15, align 4
  %add16 = add i32 %2, %add4
  %inc17 = add i32 %r.0, 1
  %cmp18 = icmp eq i32 %inc17, %n
  br i1 %cmp18, label %if.then19, label %for.cond.backedge

if.then19:
  %arrayidx21 = getelementptr inbounds i32, i32 addrspace(1)* %out, i32 %call
  store i32 %add16, i32 addrspace(1)* %arrayidx21, align 4
  ret void
}

declare spir_func i32 @_Z12get_local_idj(i32)

declare spir_func void @_Z7barrierj(i32)
