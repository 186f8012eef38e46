file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ll2spv_check OBJECT ${sources})
target_link_libraries(ll2spv_check PUBLIC ll2spv_reference ll2spv_vulkan)

# The check reads the insides of the translator and the runtime, so it holds a private copy of each.
ll2spv_add_libraries(check FILE ll2spv-check COMPONENT runtime HEADER ../include/ll2spv_check.h EXPORTS ll2spv_check_*
                     OBJECTS ll2spv_check ll2spv_reference ll2spv_translator ll2spv_vulkan ll2spv_interface
                     ARCHIVES ${LL2SPV_LIBIBERTY} PUBLIC_LIBRARIES m)
target_link_libraries(ll2spv-check_shared PUBLIC ll2spv::ll2spv ll2spv::runtime)
target_link_libraries(ll2spv-check_static PUBLIC ll2spv::ll2spv_static ll2spv::runtime_static)
