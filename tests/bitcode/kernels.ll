; Kernels as older front ends mark them, in syntax that LLVM 3.8 to 14 take.
target triple = "nvptx64-nvidia-cuda"

define void @helper(i32* %out) {
  store i32 1, i32* %out
  ret void
}

define void @for_cuda(i32* %out) {
  call void @helper(i32* %out)
  ret void
}

define void @for_opencl(i32* %out) {
  store i32 2, i32* %out
  ret void
}

!nvvm.annotations = !{!0, !1}
!opencl.kernels = !{!2}
!0 = !{void (i32*)* @for_cuda, !"kernel", i32 1}
!1 = !{void (i32*)* @helper, !"maxntidx", i32 64}
!2 = !{void (i32*)* @for_opencl, !3}
!3 = !{!"reqd_work_group_size", i32 16, i64 2, i16 1}
