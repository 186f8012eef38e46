; Each value starts as a constant and then goes only through a GLSL.std.450 instruction, in a module with strict floats.
; set trips = i32:3
; set out = zeros:16
; expect out = f32:4,7,-0.0185149908,1.5 ulp 8

define void @main(ptr %out, i32 %trips) {
entry:
  br label %loop
loop:
  %x = phi float [ 256.0, %entry ], [ %root, %loop ]
  %n = phi i32 [ 100, %entry ], [ %least, %loop ]
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %root = call float @llvm.sqrt.f32(float %x)
  %least = call i32 @llvm.umin.i32(i32 %n, i32 7)
  %next = add i32 %trip, 1
  %again = icmp ult i32 %next, %trips
  br i1 %again, label %loop, label %done
done:
  %count = sitofp i32 %n to float
  %rest = frem float -1107.26904296875, 0xBFB0000080000000
  %real = sitofp i32 %trips to float
  %half = fmul float %real, 0.5
  %first = insertelement <4 x float> poison, float %x, i32 0
  %second = insertelement <4 x float> %first, float %count, i32 1
  %third = insertelement <4 x float> %second, float %rest, i32 2
  %all = insertelement <4 x float> %third, float %half, i32 3
  store <4 x float> %all, ptr %out
  ret void
}
