# The programs that bench.py drives. They are not tests.
add_compile_definitions(_XOPEN_SOURCE=700)

add_executable(bench_launch programs/launch.c)
add_executable(bench_kernels programs/kernels.c programs/support.c)
add_executable(bench_statistics programs/statistics.c programs/support.c)
add_executable(bench_dispatch programs/dispatch.c programs/support.c programs/allocations.c)

foreach(program bench_kernels bench_statistics bench_dispatch)
  target_link_libraries(${program} PRIVATE ll2spv_vulkan ll2spv_interface ll2spv_tools_common)
endforeach()
foreach(function malloc calloc realloc vkAllocateMemory vkAllocateCommandBuffers vkAllocateDescriptorSets)
  target_link_options(bench_dispatch PRIVATE LINKER:--wrap=${function})
endforeach()

add_custom_target(bench_programs DEPENDS bench_launch bench_kernels bench_statistics bench_dispatch)
