; What cannot run on Vulkan is refused with the calls that reach it, under their names in the source.
; entry: assembly
; golden: error
; entry: unlinked
; golden: error

define void @_Z8assemblyv() {
  call void @_ZN5tools4pingEi(i32 1)
  ret void
}

define void @_ZN5tools4pingEi(i32 %n) {
  call void @_ZN5tools4pongEv()
  call void @_ZN5tools4pingEi(i32 %n)
  ret void
}

define void @_ZN5tools4pongEv() {
	call void asm "hlt", ""()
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
