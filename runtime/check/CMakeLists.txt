file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ll2spv_check OBJECT ${sources})
target_link_libraries(ll2spv_check PUBLIC ll2spv_reference ll2spv_vulkan)
