# The program and its test share one translation of the kernels.
add_library(radix-sort-kernels INTERFACE)
ll2spv_embed_shader(radix-sort-kernels kernels_spv SOURCES kernels.cl OPTIONS --all-entries IR kernels_ir)

add_executable(radix-sort sort.c)
target_link_libraries(radix-sort PRIVATE radix-sort-kernels ll2spv::runtime)

add_executable(radix-sort-test test.c)
target_link_libraries(radix-sort-test PRIVATE radix-sort-kernels ll2spv::check)

add_example_test(radix-sort "20000 keys are sorted\n")
add_example_test(radix-sort-test "move_keys: 300 values agree\n")
