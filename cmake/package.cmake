# Installs the CMake package, the pkg-config files and the licences, and describes the Debian package.
# Every path in what it installs is relative, so an installed tree can be moved.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ll2spv)

function(ll2spv_install_component component)
  install(EXPORT ll2spv-${component} NAMESPACE ll2spv:: DESTINATION ${package_folder})
endfunction()

# Any further argument is what the static library needs besides.
function(ll2spv_install_pkg_config name description requirements)
  file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  set(private_libraries ${ARGN})
  configure_file(cmake/library.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

ll2spv_install_component(translator)
ll2spv_install_pkg_config(ll2spv ${PROJECT_DESCRIPTION} "")
if(LL2SPV_RUNTIME)
  ll2spv_install_component(runtime)
  ll2spv_install_pkg_config(ll2spv-runtime "Dispatches ll2spv's modules on Vulkan" vulkan)
  ll2spv_install_pkg_config(ll2spv-check "Compares a dispatch on Vulkan with the CPU" "ll2spv ll2spv-runtime" -lm)
endif()
if(LL2SPV_TOOLS)
  ll2spv_install_component(commands)
endif()

configure_package_config_file(cmake/ll2spv-config.cmake.in package/ll2spv-config.cmake
                              INSTALL_DESTINATION ${package_folder} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(package/ll2spv-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/ll2spv-config.cmake
              ${PROJECT_BINARY_DIR}/package/ll2spv-config-version.cmake
              cmake/ll2spv-functions.cmake cmake/ll2spv-embed-ir.cmake
        DESTINATION ${package_folder})

install(FILES LICENSE third_party/NOTICE TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The ll2spv project")
  set(CPACK_PACKAGE_DESCRIPTION "Commands and C libraries that translate LLVM IR to SPIR-V,
dispatch it on Vulkan and check the results against a CPU interpreter.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  if(LL2SPV_RUNTIME)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan-dev, mesa-vulkan-drivers | vulkan-icd")
  endif()
  include(CPack)
endif()
