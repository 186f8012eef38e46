add_executable(ll2spv-run array.c data.c main.c npy.c npy_header.c options.c picture.c ../common/translation_options.c report.c use.c)
target_link_libraries(ll2spv-run PRIVATE ll2spv_check ll2spv_reference ll2spv_vulkan ll2spv_translator ll2spv_interface
                                         ll2spv_tools_common PNG::PNG)
