# Functions for projects that use ll2spv. find_package() and add_subdirectory() both provide them.

# ll2spv_embed_shader(TARGET NAME SOURCES FILE... [ENTRY FUNCTION] [OPTIONS OPTION...])
#
# Translates and validates the IR files at build time. TARGET's sources can then #include "NAME.h", which defines
# `static const uint32_t NAME[]`. OPTIONS go to the ll2spv command. Call it in the folder that creates TARGET.
function(ll2spv_embed_shader target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "ENTRY" "SOURCES;OPTIONS")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: ll2spv_embed_shader(TARGET NAME SOURCES FILE... [ENTRY FUNCTION] [OPTIONS ...])")
  endif()
  if(NOT TARGET ll2spv::translate)
    message(FATAL_ERROR "ll2spv_embed_shader() needs an ll2spv that was built with LL2SPV_TOOLS")
  endif()

  set(sources "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    list(APPEND sources ${source})
  endforeach()
  if(DEFINED arg_ENTRY)
    list(APPEND arg_OPTIONS --entry ${arg_ENTRY})
  endif()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}-shaders)
  add_custom_command(
    OUTPUT ${folder}/${name}.h
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ll2spv::translate ${sources} ${arg_OPTIONS} --validate --emit c --name ${name} -o ${folder}/${name}.h
    DEPENDS ${sources} ll2spv::translate
    COMMENT "Translating ${name} to SPIR-V"
    VERBATIM)
  target_sources(${target} PRIVATE ${folder}/${name}.h)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()

# ll2spv_add_tests(NAME FOLDER)
#
# Adds one CTest test that runs the golden tests in FOLDER on one device. Its JUnit report is NAME.xml in the
# current build folder, with underscores for the characters of NAME that are not letters or digits.
function(ll2spv_add_tests name folder)
  if(NOT TARGET ll2spv::test)
    message(FATAL_ERROR "ll2spv_add_tests() needs an ll2spv that was built with LL2SPV_TOOLS and LL2SPV_RUNTIME")
  endif()
  cmake_path(ABSOLUTE_PATH folder)
  string(MAKE_C_IDENTIFIER ${name} report)
  add_test(NAME ${name} COMMAND ll2spv::test --junit ${CMAKE_CURRENT_BINARY_DIR}/${report}.xml ${folder})
endfunction()
