file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ll2spv_reference OBJECT ${sources})
target_include_directories(ll2spv_reference PUBLIC ..)
target_link_libraries(ll2spv_reference PUBLIC ll2spv_translator m)
