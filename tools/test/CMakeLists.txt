add_executable(ll2spv-test directives.c golden.c judge.c junit.c main.c ../common/translation_options.c)
target_compile_definitions(ll2spv-test PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(ll2spv-test PRIVATE ll2spv_check ll2spv_reference ll2spv_vulkan ll2spv_translator ll2spv_interface
                                          ll2spv_tools_common m)
