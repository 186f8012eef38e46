# A project of its own: copy this folder, and build it against an installed ll2spv.
cmake_minimum_required(VERSION 3.21)
project(ll2spv-examples LANGUAGES C)
enable_testing()

if(NOT TARGET ll2spv::ll2spv) # Otherwise ll2spv is part of this build already.
  find_package(ll2spv 0.1 REQUIRED COMPONENTS translator runtime check commands)
endif()

function(add_example_test program output)
  add_test(NAME examples/${program} COMMAND ${program})
  set_tests_properties(examples/${program} PROPERTIES
    ENVIRONMENT VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    PASS_REGULAR_EXPRESSION "${output}" FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)|Sanitizer")
endfunction()

add_executable(translate-and-run translate_and_run.c)
target_link_libraries(translate-and-run PRIVATE ll2spv::ll2spv ll2spv::runtime)
add_example_test(translate-and-run "2.5 5 7.5 10\n")

add_executable(own-device own_device.c)
target_link_libraries(own-device PRIVATE ll2spv::runtime_static)
ll2spv_embed_shader(own-device squares_spv SOURCES squares.ll)
add_example_test(own-device "100 101 104 109 116 125 136 149\n")

add_subdirectory(radix_sort)
