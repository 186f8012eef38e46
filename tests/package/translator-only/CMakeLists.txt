# A user of the translator alone, on a machine that has no Vulkan.
cmake_minimum_required(VERSION 3.21)
project(translator-only LANGUAGES C)
enable_testing()

find_package(ll2spv 0.1 REQUIRED COMPONENTS translator)
add_executable(refusal refusal.c)
target_link_libraries(refusal PRIVATE ll2spv::ll2spv_static)
add_test(NAME refusal COMMAND refusal)
