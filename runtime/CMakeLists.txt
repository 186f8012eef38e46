add_subdirectory(vulkan)
add_subdirectory(reference)
add_subdirectory(check)
