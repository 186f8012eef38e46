; What cannot run on Vulkan is refused with the calls that reach it.
; entry: recursive
; golden: error
; entry: unlinked
; golden: error

define void @recursive() {
  call void @ping()
  ret void
}

define void @ping() {
  call void @pong()
  ret void
}

define void @pong() {
	call void @ping()
  ret void
}

define void @unlinked() {
  call void @helper()
  ret void
}

define void @helper() {
  call void @missing()
  ret void
}

declare void @missing()
