add_library(keep_loaded OBJECT keep_loaded.c)

add_executable(test-lose-buffers lose_buffers.c)
target_link_libraries(test-lose-buffers PRIVATE ll2spv_vulkan ll2spv_interface)
set_target_properties(test-lose-buffers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME leaks/noticed COMMAND test-lose-buffers)
set_tests_properties(leaks/noticed PROPERTIES PASS_REGULAR_EXPRESSION "Direct leak.* in ll2spv_buffer_create")

foreach(program ll2spv-run ll2spv-test own-device radix-sort radix-sort-test translate-and-run test-lose-buffers)
  target_link_libraries(${program} PRIVATE keep_loaded)
endforeach()
