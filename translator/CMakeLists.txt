file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
add_library(ll2spv_translator OBJECT ${sources})
target_include_directories(ll2spv_translator PUBLIC . include)
target_link_libraries(ll2spv_translator PUBLIC ll2spv_interface PRIVATE SPIRV-Headers::SPIRV-Headers)
