# Embeds one kernel in each language, and checks it with the static libraries.
cmake_minimum_required(VERSION 3.16) # Its policies must not reach our functions.
project(languages LANGUAGES C)
if(NOT TARGET ll2spv::check) # Otherwise this is part of ll2spv's own tests.
  find_package(ll2spv 0.1 REQUIRED COMPONENTS check commands)
endif()

add_executable(languages main.c)
target_link_libraries(languages PRIVATE ll2spv::check_static)
set(options COMPILE_OPTIONS -I${PROJECT_SOURCE_DIR}/include -DSTART=100)
ll2spv_embed_shader(languages opencl_spv SOURCES kernel.cl OPTIONS $<$<CONFIG:Debug>:-g> IR opencl_ir ${options})
ll2spv_embed_shader(languages cuda_spv SOURCES kernel.cu IR cuda_ir ${options})
ll2spv_embed_shader(languages c_spv SOURCES kernel.c value.cpp ENTRY fill IR c_ir ${options})
