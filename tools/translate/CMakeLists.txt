add_executable(ll2spv main.c options.c output.c ../common/translation_options.c)
target_link_libraries(ll2spv PRIVATE ll2spv_translator ll2spv_interface ll2spv_tools_common)
target_compile_definitions(ll2spv PRIVATE _XOPEN_SOURCE=700)

# Loading the C++ library for SPIRV-Tools takes longer than translating a shader does.
include(CheckLinkerFlag)
check_linker_flag(CXX -static LL2SPV_CAN_LINK_STATICALLY)
option(LL2SPV_STATIC_COMMAND "Link the ll2spv command statically, which halves its run time" ON)
if(LL2SPV_STATIC_COMMAND AND LL2SPV_CAN_LINK_STATICALLY AND TARGET SPIRV-Tools-static AND NOT LL2SPV_SANITIZE)
  target_link_options(ll2spv PRIVATE -static LINKER:--gc-sections)
endif()

# A release has no use for symbols, and the smaller file starts faster. Apple's linker does not strip.
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT APPLE AND NOT CMAKE_C_FLAGS MATCHES "(^| )-g")
  target_link_options(ll2spv PRIVATE -s)
endif()
