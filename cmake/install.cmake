# Installs the library with a CMake package and a pkg-config file. Both may be moved afterwards.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The component `runtime` is what a built program needs, and `development` is the rest.
set(runtime COMPONENT arm_compute_c_runtime)
set(development COMPONENT arm_compute_c_development)

install(TARGETS arm_compute_c EXPORT arm_compute_c
    RUNTIME ${runtime}
    LIBRARY ${runtime} NAMELINK_COMPONENT arm_compute_c_development
    ARCHIVE ${development}
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/arm_compute TYPE INCLUDE ${development})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/arm_compute_c)

# The library depends on no package, so its exported target is the whole config file.
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/arm_compute_c)
install(EXPORT arm_compute_c
    NAMESPACE arm_compute_c:: FILE arm_compute_cConfig.cmake DESTINATION ${package_dir} ${development})

# A program that was written for an earlier version builds on this one, whatever its soname.
write_basic_package_version_file(arm_compute_cConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/arm_compute_cConfigVersion.cmake
    DESTINATION ${package_dir} ${development})

file(RELATIVE_PATH includedir_from_libdir
    ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/arm_compute_c.pc.in arm_compute_c.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/arm_compute_c.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig ${development})

# Installs a program or a plug-in into `destination`, as a component of its own. It finds a shared
# library from its own place.
function(ac_install_user target destination component)
    if(BUILD_SHARED_LIBS)
        cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE from)
        file(RELATIVE_PATH to_library ${from} ${CMAKE_INSTALL_FULL_LIBDIR})
        set(origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${origin}/${to_library})
    endif()
    install(TARGETS ${target} DESTINATION ${destination} COMPONENT ${component})
endfunction()
