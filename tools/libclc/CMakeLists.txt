# A step of the build, which runs on the machine that builds. So it is made from the few sources that it needs,
# and is also a project of its own, for a cross build to make with the host's compiler.
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.21)
  project(ll2spv-embed-libclc LANGUAGES C)
  set(CMAKE_C_STANDARD 11)
endif()

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
file(GLOB bitcode_reader CONFIGURE_DEPENDS ${root}/translator/bitcode/*.c)
set(borrowed
    expand/routine_names.c ir/atomic.c ir/flag_words.c ir/flow.c ir/ir.c ir/layout.c ir/prefetch.c ir/type.c ir/verify.c
    reader/blocks.c reader/input_composites.c reader/input_types.c reader/input_values.c reader/meanings.c
    reader/predicates.c reader/reach.c support/arena.c support/context.c support/diagnostic.c support/metadata.c
    support/number.c support/table.c support/text.c)
list(TRANSFORM borrowed PREPEND ${root}/translator/)

add_compile_options(-Og) # It takes far longer to compile than to run.
if(LL2SPV_SANITIZE) # Some sanitizers start only under a launcher, which the build does not use.
  add_compile_options(-fno-sanitize=all)
  add_link_options(-fno-sanitize=all)
endif()

add_library(embed-libclc-reader OBJECT ${bitcode_reader} ${borrowed})
target_include_directories(embed-libclc-reader PUBLIC ${root} ${root}/translator ${root}/translator/include)
set_target_properties(embed-libclc-reader PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # Analysers see these once.

add_executable(embed-libclc main.c print.c)
target_link_libraries(embed-libclc PRIVATE embed-libclc-reader)
set_target_properties(embed-libclc PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
