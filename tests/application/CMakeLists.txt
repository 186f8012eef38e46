# Both libraries together, as an application has them.
add_executable(test-application host.c)
target_link_libraries(test-application PRIVATE runtime_test_support ll2spv_translator ll2spv_vulkan ll2spv_interface)
set_target_properties(test-application PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_device_test(application test-application)

add_executable(test-check check.c)
target_link_libraries(test-check PRIVATE ll2spv::check)
set_target_properties(test-check PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_device_test(application/check test-check)
