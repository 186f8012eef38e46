set(embedder_source ${PROJECT_SOURCE_DIR}/tools/libclc)
set(embedder_build ${CMAKE_CURRENT_BINARY_DIR}/embed-libclc)
if(CMAKE_CROSSCOMPILING) # A project of its own does not get the toolchain file, and so takes the host's compiler.
  include(ExternalProject)
  set(embedder ${embedder_build}/embed-libclc)
  ExternalProject_Add(embed-libclc SOURCE_DIR ${embedder_source} BINARY_DIR ${embedder_build}
                      CMAKE_ARGS -DCMAKE_C_COMPILER=${LL2SPV_HOST_C_COMPILER} INSTALL_COMMAND "" BUILD_ALWAYS ON
                      BUILD_BYPRODUCTS ${embedder})
else()
  add_subdirectory(${embedder_source} ${embedder_build})
  set(embedder $<TARGET_FILE:embed-libclc>)
endif()

add_custom_command(
  OUTPUT libclc.c
  COMMAND ${embedder} libclc.c ${LL2SPV_LIBCLC_BITCODE}
  DEPENDS embed-libclc ${embedder} ${LL2SPV_LIBCLC_BITCODE}
  COMMENT "Embedding libclc's maths routines"
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
add_library(ll2spv_translator OBJECT ${sources} ${CMAKE_CURRENT_BINARY_DIR}/libclc.c)
target_include_directories(ll2spv_translator PUBLIC . include PRIVATE ${LL2SPV_LIBIBERTY_HEADERS})
target_compile_definitions(ll2spv_translator PRIVATE LL2SPV_VERSION="${PROJECT_VERSION}")
target_link_libraries(ll2spv_translator PUBLIC ll2spv_interface PRIVATE SPIRV-Headers::SPIRV-Headers ${LL2SPV_LIBIBERTY})

ll2spv_add_libraries(ll2spv FILE ll2spv COMPONENT translator HEADER include/ll2spv.h
                     OBJECTS ll2spv_translator ll2spv_interface ARCHIVES ${LL2SPV_LIBIBERTY})
