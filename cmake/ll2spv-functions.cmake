# Functions for projects that use ll2spv. find_package() and add_subdirectory() both provide them.

cmake_policy(VERSION 3.21) # A function keeps these, whatever its caller has. Dependency files need them.

# Sets RESULT to what clang needs for a source with that suffix, or to nothing for a file that is IR already.
function(_ll2spv_language_options suffix result)
  set(options${suffix} "")
  set(options.c -x c)
  foreach(name cc cpp cxx)
    set(options.${name} -x c++ -fno-exceptions)
  endforeach()
  set(options.cl -x cl -target spir64 -cl-std=CL3.0 -fgnu89-inline)
  set(options.cu -x cuda --cuda-device-only --cuda-gpu-arch=sm_80)
  if(LL2SPV_CUDA_PATH)
    list(APPEND options.cu --cuda-path=${LL2SPV_CUDA_PATH})
  else()
    list(APPEND options.cu -nocudainc -nocudalib -Wno-unknown-cuda-version -include __clang_cuda_builtin_vars.h
         "-D__forceinline__=__inline__ __attribute__((always_inline))"
         "-D__launch_bounds__(...)=__attribute__((launch_bounds(__VA_ARGS__)))")
    foreach(word global device host shared constant)
      list(APPEND options.cu "-D__${word}__=__attribute__((${word}))")
    endforeach()
  endif()
  set(${result} ${options${suffix}} PARENT_SCOPE)
endfunction()

# Adds the rule that compiles SOURCE to the IR file OUTPUT, with the options that follow.
function(_ll2spv_compile source output)
  set(newest_first "")
  foreach(version RANGE 14 22) # Those whose IR is known.
    list(PREPEND newest_first clang-${version})
  endforeach()
  find_program(LL2SPV_CLANG NAMES ${newest_first} clang DOC "The compiler of ll2spv_embed_shader()'s sources")
  if(NOT LL2SPV_CLANG)
    message(FATAL_ERROR "ll2spv_embed_shader() needs clang for ${source}; install it, or set LL2SPV_CLANG")
  endif()
  cmake_path(GET source FILENAME file)
  cmake_path(GET output PARENT_PATH folder)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ${LL2SPV_CLANG} -O2 -gline-tables-only -fno-discard-value-names ${ARGN}
            -MD -MF ${output}.d -S -emit-llvm ${source} -o ${output}
    DEPENDS ${source}
    DEPFILE ${output}.d
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
    COMMENT "Compiling ${file} to LLVM IR"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# ll2spv_embed_shader(TARGET NAME SOURCES FILE... [ENTRY FUNCTION] [OPTIONS OPTION...]
#                     [COMPILE_OPTIONS OPTION...] [IR IR_NAME])
#
# Translates and validates the files at build time. TARGET's sources can then #include "NAME.h", which defines
# `static const uint32_t NAME[]`. A file is LLVM IR, or else .cl, .cu, .c or C++ for clang to compile first, with
# COMPILE_OPTIONS. OPTIONS go to the ll2spv command. With IR there is also "IR_NAME.h", whose
# `static const ll2spv_source IR_NAME[]` is what the check takes. Call it in the folder that creates TARGET,
# which may be an INTERFACE library for several programs to link.
function(ll2spv_embed_shader target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "ENTRY;IR" "SOURCES;OPTIONS;COMPILE_OPTIONS")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: ll2spv_embed_shader(TARGET NAME SOURCES FILE... [ENTRY FUNCTION] [OPTIONS ...] "
                        "[COMPILE_OPTIONS ...] [IR IR_NAME])")
  endif()
  if(NOT TARGET ll2spv::translate)
    message(FATAL_ERROR "ll2spv_embed_shader() needs an ll2spv that was built with LL2SPV_TOOLS")
  endif()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}-shaders)
  set(sources "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source EXTENSION LAST_ONLY suffix)
    _ll2spv_language_options("${suffix}" language)
    if(language)
      cmake_path(GET source FILENAME file)
      list(LENGTH sources number) # Two folders may each have a file of this name.
      set(compiled ${folder}/${name}/${number}/${file}.ll)
      _ll2spv_compile(${source} ${compiled} ${language} ${arg_COMPILE_OPTIONS})
      set(source ${compiled})
    endif()
    list(APPEND sources ${source})
  endforeach()
  if(DEFINED arg_ENTRY)
    list(APPEND arg_OPTIONS --entry ${arg_ENTRY})
  endif()

  add_custom_command(
    OUTPUT ${folder}/${name}.h
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ll2spv::translate ${sources} ${arg_OPTIONS} --validate --emit c --name ${name} -o ${folder}/${name}.h
    DEPENDS ${sources} ll2spv::translate
    COMMENT "Translating ${name} to SPIR-V"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE ${folder}/${name}.h)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    target_include_directories(${target} INTERFACE ${folder})
  else()
    target_include_directories(${target} PRIVATE ${folder})
  endif()
  if(DEFINED arg_IR)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ll2spv-embed-ir.cmake)
    add_custom_command(
      OUTPUT ${folder}/${arg_IR}.h
      COMMAND ${CMAKE_COMMAND} "-DSOURCES=${sources}" -DNAME=${arg_IR} -DOUTPUT=${folder}/${arg_IR}.h -P ${script}
      DEPENDS ${sources} ${script}
      COMMENT "Embedding the IR of ${name}"
      VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${arg_IR}.h)
  endif()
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
