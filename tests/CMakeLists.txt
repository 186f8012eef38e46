add_subdirectory(runtime)
add_subdirectory(graphics)
add_subdirectory(bench)
