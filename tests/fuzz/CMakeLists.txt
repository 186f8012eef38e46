# libFuzzer comes with clang, and is of use only with the sanitizers.
if(NOT LL2SPV_FUZZ)
  return()
endif()

add_executable(fuzz-translate translate.c)
target_link_libraries(fuzz-translate PRIVATE ll2spv_translator ll2spv_interface ll2spv_tools_common)
add_executable(fuzz-module module.c)
target_link_libraries(fuzz-module PRIVATE ll2spv_vulkan ll2spv_interface)
foreach(target fuzz-translate fuzz-module)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
endforeach()

add_test(NAME fuzz COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR} 10 -seed=1)
set_tests_properties(fuzz PROPERTIES PROCESSORS 2)
