; 64 KiB of private memory in each of 12,288 invocations is more than a device binds at once.
; Expected values: every invocation finds its own number, and there are 16 x 6 x 2 groups.
; entry: main
; global: 128,48,2
; local: 8,8,1
; set out = zeros:12
; expect out = i32:12288,16,6
declare i32 @get_global_id(i32)
declare i32 @get_num_groups(i32)
declare void @barrier(i32)

define void @main(ptr %out) {
  %table = alloca [16384 x i32]
  %x = call i32 @get_global_id(i32 0)
  %y = call i32 @get_global_id(i32 1)
  %z = call i32 @get_global_id(i32 2)
  %rows = shl i32 %y, 7
  %planes = shl i32 %z, 13
  %in_plane = or i32 %x, %rows
  %id = or i32 %in_plane, %planes
  %place = getelementptr i32, ptr %table, i32 %z
  store volatile i32 %id, ptr %place
  call void @barrier(i32 1)
  %kept = load volatile i32, ptr %place
  %is_own = icmp eq i32 %kept, %id
  %one = zext i1 %is_own to i32
  atomicrmw add ptr %out, i32 %one monotonic
  %columns = call i32 @get_num_groups(i32 0)
  %second = getelementptr i32, ptr %out, i32 1
  atomicrmw umax ptr %second, i32 %columns monotonic
  %lines = call i32 @get_num_groups(i32 1)
  %third = getelementptr i32, ptr %out, i32 2
  atomicrmw umax ptr %third, i32 %lines monotonic
  ret void
}
