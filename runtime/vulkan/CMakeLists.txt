file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ll2spv_vulkan OBJECT ${sources})
target_include_directories(ll2spv_vulkan PUBLIC ../include)
target_compile_definitions(ll2spv_vulkan PRIVATE VK_ENABLE_BETA_EXTENSIONS) # VK_KHR_portability_subset is one.
target_link_libraries(ll2spv_vulkan PUBLIC ll2spv_interface Vulkan::Vulkan PRIVATE SPIRV-Headers::SPIRV-Headers)

# A device is stamped with a digest of these files, since the check library's copy of them works on it too.
file(GLOB stamped CONFIGURE_DEPENDS *.[ch] ../../interface/*.[ch] ../include/ll2spv_runtime.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${stamped})
set(digest "")
foreach(file IN LISTS stamped)
  file(READ ${file} text)
  string(SHA256 digest "${digest}${text}")
endforeach()
string(SUBSTRING ${digest} 0 16 digest)
set_source_files_properties(device.c PROPERTIES COMPILE_DEFINITIONS BUILD_STAMP=0x${digest}U)

ll2spv_add_libraries(runtime FILE ll2spv-runtime COMPONENT runtime HEADER ../include/ll2spv_runtime.h
                     OBJECTS ll2spv_vulkan ll2spv_interface PUBLIC_LIBRARIES Vulkan::Vulkan)
