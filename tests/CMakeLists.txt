if(LL2SPV_SANITIZE MATCHES "address|leak")
  add_subdirectory(leaks)
  link_libraries(keep_loaded)
endif()

add_subdirectory(runtime)
add_subdirectory(graphics)
add_subdirectory(bench)
add_subdirectory(library)
add_subdirectory(fuzz)

# These dispatch under the validation layer, and fail on any message from it. Lavapipe has every feature that
# they use, so a skip there is a failure too.
function(add_device_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation;LL2SPV_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};LL2SPV_SANITIZE=${LL2SPV_SANITIZE}"
    FAIL_REGULAR_EXPRESSION "Validation (Error|Warning|Performance);skipped: [^\n]*llvmpipe")
endfunction()

add_subdirectory(application)
add_subdirectory(package/languages)
add_device_test(languages languages)
set_tests_properties(languages PROPERTIES PASS_REGULAR_EXPRESSION "^121 121 121 \n")
add_device_test(golden ll2spv-test ${CMAKE_CURRENT_SOURCE_DIR}/golden)
add_device_test(execution ll2spv-test ${CMAKE_CURRENT_SOURCE_DIR}/execution)
add_device_test(shaders ll2spv-test ${PROJECT_SOURCE_DIR}/shaders)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_device_test(commands ${Python3_EXECUTABLE} -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/commands)
add_device_test(bitcode ${CMAKE_COMMAND} -E env PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/commands
                ${Python3_EXECUTABLE} -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/bitcode)
foreach(name addresses amd_buffers arithmetic barriers calls counted counters emulation fields graphs lane_moves
        loops maths memory opencl_images pointees ptx recurrences sampling special strings texels textures waits warps)
  add_device_test(property/${name} ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/property/${name}.py
                  ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()
