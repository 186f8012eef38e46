# These tests need no translator: their modules are GLSL, with interface records added as they load.
find_program(GLSLANG glslangValidator REQUIRED)

set(modules)
function(compile_shader name source environment)
  set(input ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${source}.comp)
  add_custom_command(OUTPUT ${name}.spv DEPENDS ${input} VERBATIM
    COMMAND ${GLSLANG} --quiet --target-env ${environment} ${ARGN} -o ${name}.spv ${input})
  set(modules ${modules} ${name}.spv PARENT_SCOPE)
endfunction()

compile_shader(scale scale vulkan1.1)
compile_shader(scale-1.5 scale vulkan1.2)
compile_shader(scale-1.6 scale vulkan1.3)
compile_shader(paint paint vulkan1.1)
compile_shader(places places vulkan1.1)
compile_shader(report report vulkan1.1)
compile_shader(sliced sliced vulkan1.1)
compile_shader(state state vulkan1.1)
compile_shader(twin twin vulkan1.0)
compile_shader(wide wide vulkan1.1)
set(shapes 1d 2d 3d cube 1d-array 2d-array cube-array shadow)
set(samplers 1D 2D 3D Cube 1DArray 2DArray CubeArray 2DShadow)
set(swizzles x xy xyz xyz xy xyz xyzw xyz)
foreach(shape sampler swizzle IN ZIP_LISTS shapes samplers swizzles)
  compile_shader(sample-${shape} sample vulkan1.1 -DSAMPLER=sampler${sampler} -DCOORDINATES=${swizzle})
endforeach()
add_custom_target(runtime_test_modules DEPENDS ${modules})

add_library(runtime_test_support OBJECT support.c)
target_link_libraries(runtime_test_support PUBLIC ll2spv_vulkan SPIRV-Headers::SPIRV-Headers)
add_custom_target(runtime_tests)

set(environment VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation)
if(NOT LL2SPV_SANITIZE MATCHES address) # The layer's own check of barriers leaks memory.
  list(APPEND environment VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
endif()

foreach(name adopt batch buffer dispatch faults gaps grid images memory module parts pipelines portability reports texture)
  add_executable(test_runtime_${name} test_${name}.c)
  target_link_libraries(test_runtime_${name} PRIVATE runtime_test_support ll2spv_vulkan ll2spv_interface)
  set_target_properties(test_runtime_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(test_runtime_${name} runtime_test_modules)
  add_dependencies(runtime_tests test_runtime_${name})
  add_test(NAME runtime/${name} COMMAND test_runtime_${name})
  set_tests_properties(runtime/${name} PROPERTIES
    ENVIRONMENT "${environment}"
    FAIL_REGULAR_EXPRESSION "Validation (Error|Warning|Performance)"
    TIMEOUT 120)
endforeach()

# Sends the library's calls of these functions to the test's own __wrap_ functions.
function(interpose name)
  list(TRANSFORM ARGN PREPEND LINKER:--wrap=)
  target_link_options(test_runtime_${name} PRIVATE ${ARGN})
endfunction()

interpose(faults calloc realloc vkAllocateMemory vkBeginCommandBuffer vkEndCommandBuffer vkQueueSubmit vkWaitForFences)
interpose(memory vkGetPhysicalDeviceProperties vkGetPhysicalDeviceMemoryProperties vkGetBufferMemoryRequirements
          vkGetImageMemoryRequirements vkAllocateMemory vkFreeMemory vkMapMemory vkFlushMappedMemoryRanges
          vkInvalidateMappedMemoryRanges vkCmdCopyBuffer vkCreateDevice)
interpose(pipelines vkCreateComputePipelines vkDestroyPipeline vkCreatePipelineCache vkMergePipelineCaches
          vkGetPhysicalDeviceProperties)
interpose(portability vkEnumerateInstanceExtensionProperties vkCreateInstance vkEnumerateDeviceExtensionProperties
          vkGetPhysicalDeviceFeatures2 vkCreateDevice)
target_compile_definitions(test_runtime_portability PRIVATE VK_ENABLE_BETA_EXTENSIONS)
