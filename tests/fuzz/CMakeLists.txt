# libFuzzer comes with clang, and is of use only with the sanitizers.
if(NOT LL2SPV_FUZZ)
  return()
endif()

add_executable(fuzz-translate translate.c judge.c)
add_executable(fuzz-bitcode bitcode.c bitcode_mutator.c judge.c)
foreach(target fuzz-translate fuzz-bitcode)
  target_link_libraries(${target} PRIVATE ll2spv_translator ll2spv_interface ll2spv_tools_common)
endforeach()
add_executable(fuzz-module module.c)
target_link_libraries(fuzz-module PRIVATE ll2spv_vulkan ll2spv_interface)
foreach(target fuzz-translate fuzz-bitcode fuzz-module)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
endforeach()
# Comparisons in the mutator are no progress.
set_source_files_properties(bitcode_mutator.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)

add_test(NAME fuzz COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR} 10 -seed=1)
set_tests_properties(fuzz PROPERTIES PROCESSORS 2)
