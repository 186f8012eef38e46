# Uses every public target and function. tests/package/run copies it beside the examples.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C CXX)
enable_testing()

if(LL2SPV_URL)
  include(FetchContent)
  FetchContent_Declare(ll2spv GIT_REPOSITORY ${LL2SPV_URL} GIT_TAG ${LL2SPV_TAG})
  FetchContent_MakeAvailable(ll2spv)
else()
  find_package(ll2spv 0.1 REQUIRED)
endif()

add_subdirectory(../examples examples)

set(CMAKE_CXX_STANDARD 11)
set(CMAKE_CXX_EXTENSIONS OFF)
foreach(suffix "" _static)
  add_executable(headers${suffix} headers.cpp)
  target_link_libraries(headers${suffix} PRIVATE ll2spv::ll2spv${suffix} ll2spv::runtime${suffix} ll2spv::check${suffix})
  ll2spv_embed_shader(headers${suffix} embedded SOURCES ../examples/squares.ll cases/sum.ll ENTRY sum
                      OPTIONS --target-env vulkan1.2)
  add_test(NAME headers${suffix} COMMAND headers${suffix})
endforeach()

add_test(NAME run COMMAND ll2spv::run ${PROJECT_SOURCE_DIR}/../examples/squares.ll)
ll2spv_add_tests(golden cases)
