# Draws with translated vertex and fragment shaders, and with their GLSL twins.
find_program(GLSLANG glslangValidator REQUIRED)

set(modules)
function(add_twins name source stage)
  string(SUBSTRING ${stage} 0 4 suffix)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${source})
  add_custom_command(OUTPUT ${name}.spv DEPENDS ll2spv ${source}.ll VERBATIM
    COMMAND ll2spv --stage ${stage} ${ARGN} --validate ${source}.ll -o ${name}.spv)
  add_custom_command(OUTPUT ${name}-twin.spv DEPENDS ${source}.glsl VERBATIM
    COMMAND ${GLSLANG} --quiet --target-env vulkan1.1 -S ${suffix} -DVARIANT_${name} ${source}.glsl -o ${name}-twin.spv)
  set(modules ${modules} ${name}.spv ${name}-twin.spv PARENT_SCOPE)
endfunction()

add_twins(vertex vertex vertex)
add_twins(opengl vertex vertex --opengl-clip-space)
add_twins(fragment fragment fragment)
add_twins(hardware hardware fragment)
add_custom_target(graphics_test_modules DEPENDS ${modules})

add_executable(test_graphics_draw test_draw.c context.c renderer.c)
target_link_libraries(test_graphics_draw PRIVATE ll2spv_interface ll2spv_tools_common Vulkan::Vulkan m)
set_target_properties(test_graphics_draw PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(test_graphics_draw graphics_test_modules)

add_test(NAME graphics/draw COMMAND test_graphics_draw)
set_tests_properties(graphics/draw PROPERTIES TIMEOUT 120)
