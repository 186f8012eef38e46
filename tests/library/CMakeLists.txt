find_package(Threads REQUIRED)

foreach(name api allocation bitcode threads)
  add_executable(test-library-${name} ${name}.c)
  target_link_libraries(test-library-${name} PRIVATE ll2spv_translator ll2spv_interface)
  set_target_properties(test-library-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME library/${name} COMMAND test-library-${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/bitcode)
endforeach()

target_link_options(test-library-allocation PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=free)
target_link_libraries(test-library-threads PRIVATE Threads::Threads)
set_tests_properties(library/threads PROPERTIES LABELS threads)

set(support ${PROJECT_SOURCE_DIR}/translator/support)
add_executable(test-library-arena arena.c ${support}/arena.c ${support}/context.c)
target_include_directories(test-library-arena PRIVATE ${support}/.. ${support}/../include)
target_compile_options(test-library-arena PRIVATE -UARENA_CHUNK_BYTES)
set_target_properties(test-library-arena PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                                                    EXPORT_COMPILE_COMMANDS OFF)
add_test(NAME library/arena COMMAND test-library-arena)
