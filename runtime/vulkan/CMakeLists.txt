file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ll2spv_vulkan OBJECT ${sources})
target_include_directories(ll2spv_vulkan PUBLIC ../include)
target_link_libraries(ll2spv_vulkan PUBLIC ll2spv_interface Vulkan::Vulkan PRIVATE SPIRV-Headers::SPIRV-Headers)
