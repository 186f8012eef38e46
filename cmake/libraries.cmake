# Makes the public targets. They have the same ll2spv:: names in this tree as in the installed package.

# The sonames stay as they were first released, whatever the version: the ABI only ever grows.
set(LL2SPV_ABI_VERSION 0.1)

# Sets VARIABLE to the commands that link INPUTS into the object OUTPUT, in which only the names that match PATTERN
# stay global. Apple's linker does that itself. For ELF, objcopy does.
function(ll2spv_merging_commands variable output pattern inputs)
  if(APPLE)
    list(TRANSFORM CMAKE_OSX_ARCHITECTURES PREPEND "-arch;" OUTPUT_VARIABLE architectures)
    set(${variable} COMMAND ${CMAKE_C_COMPILER} ${architectures} -r -nostdlib -Wl,-exported_symbol,_${pattern}
                            -o ${output} ${inputs} PARENT_SCOPE)
  else()
    set(${variable} COMMAND ${CMAKE_LINKER} -r -o ${output} ${inputs}
                    COMMAND ${CMAKE_OBJCOPY} --localize-hidden --wildcard --keep-global-symbol=${pattern} ${output}
        PARENT_SCOPE)
  endif()
endfunction()

# Makes the shared library ll2spv::NAME and the static library ll2spv::NAME_static, both with the file name
# libFILE, out of the object libraries OBJECTS and what they use of ARCHIVES. Both need PUBLIC_LIBRARIES and export
# only what HEADER declares. If OBJECTS have other public functions too, EXPORTS is a pattern for HEADER's.
function(ll2spv_add_libraries name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FILE;HEADER;COMPONENT;EXPORTS" "OBJECTS;ARCHIVES;PUBLIC_LIBRARIES")
  cmake_path(ABSOLUTE_PATH arg_HEADER NORMALIZE)
  cmake_path(GET arg_HEADER PARENT_PATH header_folder)
  list(TRANSFORM arg_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)

  if(NOT arg_EXPORTS)
    set(arg_EXPORTS ll2spv_*)
  endif()

  # Hidden visibility does nothing for an archive: its internal names would still clash with the application's.
  # Once the objects are linked into one, those names can be made local.
  set(merged ${CMAKE_CURRENT_BINARY_DIR}/${arg_FILE}-$<CONFIG>.o)
  ll2spv_merging_commands(commands ${merged} ${arg_EXPORTS} "${objects};${arg_ARCHIVES}")
  add_custom_command(
    OUTPUT ${merged}
    ${commands}
    DEPENDS ${arg_OBJECTS} ${objects}
    COMMENT "Hiding the internal symbols of lib${arg_FILE}.a"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(${arg_FILE}_static STATIC ${merged})
  set_target_properties(${arg_FILE}_static PROPERTIES EXPORT_NAME ${name}_static)
  add_library(ll2spv::${name}_static ALIAS ${arg_FILE}_static)

  add_library(${arg_FILE}_shared SHARED ${merged})
  add_dependencies(${arg_FILE}_shared ${arg_FILE}_static) # Or make could run the command above twice at once.
  set_target_properties(${arg_FILE}_shared PROPERTIES
    EXPORT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION ${LL2SPV_ABI_VERSION})
  add_library(ll2spv::${name} ALIAS ${arg_FILE}_shared)
  # A sanitizer's own symbols come from the program. Apple's linker allows no undefined ones anyway.
  if(NOT LL2SPV_SANITIZE AND NOT APPLE)
    target_link_options(${arg_FILE}_shared PRIVATE LINKER:--no-undefined)
  endif()

  foreach(target ${arg_FILE}_shared ${arg_FILE}_static)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${arg_FILE} LINKER_LANGUAGE C)
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${header_folder}>)
    target_link_libraries(${target} PUBLIC ${arg_PUBLIC_LIBRARIES})
  endforeach()

  if(LL2SPV_INSTALL)
    install(TARGETS ${arg_FILE}_shared ${arg_FILE}_static EXPORT ll2spv-${arg_COMPONENT}
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(FILES ${arg_HEADER} TYPE INCLUDE)
  endif()
endfunction()

# Names the command TARGET ll2spv::NAME, and installs it with its manual page.
function(ll2spv_export_command target name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  add_executable(ll2spv::${name} ALIAS ${target})
  if(LL2SPV_INSTALL)
    install(TARGETS ${target} EXPORT ll2spv-commands)
    install(FILES ${PROJECT_SOURCE_DIR}/docs/man/${target}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  endif()
endfunction()
