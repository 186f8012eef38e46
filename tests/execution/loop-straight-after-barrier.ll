; The inner loop's first values are set before the trip ends at the barrier, and read in the next trip.
; Expected values: a model of the source in Python.
;
; Source (OpenCL C, clang 14 -O2):
;   kernel void k(global uint *out, int n, int m) {
;     local uint tile[16];
;     uint l = get_local_id(0), a = l, k = 0;
;     for (int r = 0;;) {
;       if (++k % 4 != l % 4) continue;
;       tile[l] = a; barrier(CLK_LOCAL_MEM_FENCE);
;       a += tile[l ^ 9]; barrier(CLK_LOCAL_MEM_FENCE);
;       int i = 0;
;       do a = a * 5 + l; while (++i < m);
;       if (++r >= n) break;
;     }
;     out[l] = a;
;   }
;
; entry: k
; global: 16
; local: 16
; set out = zeros:64
; set n = i32:3
; set m = i32:2
; expect out = u32:631350,631356,911962,911968,1192574,1192580,1473186,1473192,631398,631404,912010,912016,1192622,1192628,1473234,1473240

target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir"

@k.tile = internal unnamed_addr addrspace(3) global [16 x i32] undef, align 4

define spir_kernel void @k(i32 addrspace(1)* %out, i32 %n, i32 %m) {
entry:
  %call = call spir_func i32 @_Z12get_local_idj(i32 0)
  %arrayidx = getelementptr inbounds [16 x i32], [16 x i32] addrspace(3)* @k.tile, i32 0, i32 %call
  %xor = xor i32 %call, 9
  %arrayidx2 = getelementptr inbounds [16 x i32], [16 x i32] addrspace(3)* @k.tile, i32 0, i32 %xor
  br label %for.cond

for.cond:
  %a.0 = phi i32 [ %call, %entry ], [ %a.0.be, %for.cond.backedge ]
  %k.0 = phi i32 [ 0, %entry ], [ %inc, %for.cond.backedge ]
  %r.0 = phi i32 [ 0, %entry ], [ %r.0.be, %for.cond.backedge ]
  %inc = add i32 %k.0, 1
  %0 = xor i32 %inc, %call
  %1 = and i32 %0, 3
  %cmp.not = icmp eq i32 %1, 0
  br i1 %cmp.not, label %if.end, label %for.cond.backedge

for.cond.backedge:
  %a.0.be = phi i32 [ %a.0, %for.cond ], [ %add3, %do.end ]
  %r.0.be = phi i32 [ %r.0, %for.cond ], [ %inc6, %do.end ]
  br label %for.cond

if.end:
  store i32 %a.0, i32 addrspace(3)* %arrayidx, align 4
  call spir_func void @_Z7barrierj(i32 1)
  %2 = load i32, i32 addrspace(3)* %arrayidx2, align 4
  %add = add i32 %2, %a.0
  call spir_func void @_Z7barrierj(i32 1)
  br label %do.body

do.body:
  %a.1 = phi i32 [ %add, %if.end ], [ %add3, %do.body ]
  %i.0 = phi i32 [ 0, %if.end ], [ %inc4, %do.body ]
  %mul = mul i32 %a.1, 5
  %add3 = add i32 %mul, %call
  %inc4 = add nuw nsw i32 %i.0, 1
  %cmp5 = icmp slt i32 %inc4, %m
  br i1 %cmp5, label %do.body, label %do.end

do.end:
  %inc6 = add nsw i32 %r.0, 1
  %cmp7.not = icmp slt i32 %inc6, %n
  br i1 %cmp7.not, label %for.cond.backedge, label %cleanup10

cleanup10:
  %arrayidx11 = getelementptr inbounds i32, i32 addrspace(1)* %out, i32 %call
  store i32 %add3, i32 addrspace(1)* %arrayidx11, align 4
  ret void
}

declare spir_func i32 @_Z12get_local_idj(i32)

declare spir_func void @_Z7barrierj(i32)
