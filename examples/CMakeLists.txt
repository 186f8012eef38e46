# A project of its own: copy this folder, and build it against an installed ll2spv.
cmake_minimum_required(VERSION 3.21)
project(ll2spv-examples LANGUAGES C)
enable_testing()

if(NOT TARGET ll2spv::ll2spv) # Otherwise ll2spv is part of this build already.
  find_package(ll2spv 0.1 REQUIRED COMPONENTS translator runtime commands)
endif()

add_executable(translate-and-run translate_and_run.c)
target_link_libraries(translate-and-run PRIVATE ll2spv::ll2spv ll2spv::runtime)

add_executable(own-device own_device.c)
target_link_libraries(own-device PRIVATE ll2spv::runtime_static)
ll2spv_embed_shader(own-device squares_spv SOURCES squares.ll)

add_test(NAME examples/translate-and-run COMMAND translate-and-run)
set_tests_properties(examples/translate-and-run PROPERTIES PASS_REGULAR_EXPRESSION "2.5 5 7.5 10\n")
add_test(NAME examples/own-device COMMAND own-device)
set_tests_properties(examples/own-device PROPERTIES PASS_REGULAR_EXPRESSION "100 101 104 109 116 125 136 149\n")
set_tests_properties(examples/translate-and-run examples/own-device PROPERTIES
  ENVIRONMENT VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
  FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)|Sanitizer")
