file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ll2spv_vulkan OBJECT ${sources})
target_include_directories(ll2spv_vulkan PUBLIC ../include)
target_compile_definitions(ll2spv_vulkan PRIVATE VK_ENABLE_BETA_EXTENSIONS) # VK_KHR_portability_subset is one.
target_link_libraries(ll2spv_vulkan PUBLIC ll2spv_interface Vulkan::Vulkan PRIVATE SPIRV-Headers::SPIRV-Headers)

ll2spv_add_libraries(runtime FILE ll2spv-runtime COMPONENT runtime HEADER ../include/ll2spv_runtime.h
                     OBJECTS ll2spv_vulkan ll2spv_interface PUBLIC_LIBRARIES Vulkan::Vulkan)
