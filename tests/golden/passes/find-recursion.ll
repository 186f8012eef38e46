; Two functions that call each other are one cycle, and what they call is not in it.
; option: --print-after find-recursion
; golden: listing

define void @main() {
  call void @ping()
  ret void
}

define void @ping() {
  call void @pong()
  ret void
}

define void @pong() {
  call void @leaf()
  call void @ping()
  ret void
}

define void @leaf() {
  ret void
}
