add_library(ll2spv_interface OBJECT formats.c interface.c properties.c reports.c target.c)
target_include_directories(ll2spv_interface PUBLIC ${PROJECT_SOURCE_DIR})
