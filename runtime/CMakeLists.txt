add_subdirectory(vulkan)
