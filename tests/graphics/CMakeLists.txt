# Draws with translated vertex and fragment shaders, and with their GLSL twins.
find_program(GLSLANG glslangValidator REQUIRED)

set(modules)
foreach(stage vertex fragment)
  string(SUBSTRING ${stage} 0 4 suffix)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${stage})
  add_custom_command(OUTPUT ${stage}.spv DEPENDS ll2spv ${source}.ll VERBATIM
    COMMAND ll2spv --stage ${stage} --validate ${source}.ll -o ${stage}.spv)
  add_custom_command(OUTPUT ${stage}-twin.spv DEPENDS ${source}.glsl VERBATIM
    COMMAND ${GLSLANG} --quiet --target-env vulkan1.1 -S ${suffix} ${source}.glsl -o ${stage}-twin.spv)
  list(APPEND modules ${stage}.spv ${stage}-twin.spv)
endforeach()
add_custom_target(graphics_test_modules DEPENDS ${modules})

add_executable(test_graphics_draw test_draw.c context.c renderer.c)
target_link_libraries(test_graphics_draw PRIVATE ll2spv_interface ll2spv_tools_common Vulkan::Vulkan m)
set_target_properties(test_graphics_draw PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(test_graphics_draw graphics_test_modules)

add_test(NAME graphics/draw COMMAND test_graphics_draw)
set_tests_properties(graphics/draw PROPERTIES TIMEOUT 120)
