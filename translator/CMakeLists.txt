add_custom_command(
  OUTPUT libclc.c
  COMMAND ${CMAKE_COMMAND} -DLIBRARY=${LL2SPV_LIBCLC_BITCODE} -DEXTRACT=${LL2SPV_LLVM_EXTRACT}
          -DFUNCTIONS=${CMAKE_CURRENT_SOURCE_DIR}/builtins/math.def -DOUTPUT=libclc.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/libclc.cmake
  DEPENDS libclc.cmake builtins/math.def ${LL2SPV_LIBCLC_BITCODE}
  COMMENT "Embedding libclc's maths routines"
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
add_library(ll2spv_translator OBJECT ${sources} ${CMAKE_CURRENT_BINARY_DIR}/libclc.c)
target_include_directories(ll2spv_translator PUBLIC . include PRIVATE ${LL2SPV_LIBIBERTY_HEADERS})
target_compile_definitions(ll2spv_translator PRIVATE LL2SPV_VERSION="${PROJECT_VERSION}")
target_link_libraries(ll2spv_translator PUBLIC ll2spv_interface PRIVATE SPIRV-Headers::SPIRV-Headers ${LL2SPV_LIBIBERTY})

ll2spv_add_libraries(ll2spv FILE ll2spv COMPONENT translator HEADER include/ll2spv.h
                     OBJECTS ll2spv_translator ll2spv_interface ARCHIVES ${LL2SPV_LIBIBERTY})
