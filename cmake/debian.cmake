# The Debian packages, as chapter 8 of Debian's policy asks. One holds the shared library and is
# named for its soname, so that two major versions can be installed together. The other, -dev, holds
# what it takes to build a program. A static build makes only that one. ac-run, ac-bench and the
# execution provider each have a package too, if they are built.
set(runtime_package libarm-compute-c${PROJECT_VERSION_MAJOR})
set(folder ${PROJECT_BINARY_DIR}/debian)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# Version 1.0 came as one package, which holds files of -dev.
set(CPACK_DEBIAN_ARM_COMPUTE_C_DEVELOPMENT_PACKAGE_BREAKS "libarm-compute-c (<< 1.1)")
set(CPACK_DEBIAN_ARM_COMPUTE_C_DEVELOPMENT_PACKAGE_REPLACES "libarm-compute-c (<< 1.1)")

# CPack would name the build machine's architecture.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL arm)
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE armhf)
endif()

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${folder}/changelog "arm-compute-c (${PROJECT_VERSION}) unstable; urgency=medium\n\n"
    "  * Version ${PROJECT_VERSION}.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
set(CPACK_DEBIAN_PACKAGE_SOURCE arm-compute-c)

# Adds the package `name` of one component, with the documents that each package must have.
macro(ac_add_debian_package component name section holds)
    list(APPEND CPACK_COMPONENTS_ALL ${component})
    string(TOUPPER CPACK_DEBIAN_${component} prefix)
    set(${prefix}_PACKAGE_NAME ${name})
    set(${prefix}_PACKAGE_SECTION ${section})
    set(${prefix}_DESCRIPTION "Tensor kernels in C for inference frameworks.\nThis package holds ${holds}.")

    set(documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/${name})
    install(FILES LICENSE DESTINATION ${documents} RENAME copyright
        COMPONENT ${component} EXCLUDE_FROM_ALL)
    install(CODE "execute_process(COMMAND gzip -9nkf \"${folder}/changelog\" COMMAND_ERROR_IS_FATAL ANY)"
        COMPONENT ${component} EXCLUDE_FROM_ALL)
    install(FILES ${folder}/changelog.gz DESTINATION ${documents}
        COMPONENT ${component} EXCLUDE_FROM_ALL)
endmacro()

ac_add_debian_package(arm_compute_c_development libarm-compute-c-dev libdevel
    "what it takes to build a program on the library")

if(BUILD_SHARED_LIBS)
    set(CPACK_DEBIAN_ARM_COMPUTE_C_DEVELOPMENT_PACKAGE_DEPENDS
        "${runtime_package} (= ${PROJECT_VERSION})")
    ac_add_debian_package(arm_compute_c_runtime ${runtime_package} libs "the shared library")
    set(CPACK_DEBIAN_ARM_COMPUTE_C_RUNTIME_PACKAGE_DEPENDS "libc6 (>= 2.17)")

    # shlibs tells the packages of other programs what to depend on. A minor version adds names.
    file(WRITE ${folder}/shlibs "libarm_compute_c ${PROJECT_VERSION_MAJOR} ${runtime_package} "
        "(>= ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})\n")
    file(WRITE ${folder}/triggers "activate-noawait ldconfig\n")
    set(CPACK_DEBIAN_ARM_COMPUTE_C_RUNTIME_PACKAGE_CONTROL_EXTRA ${folder}/shlibs ${folder}/triggers)
endif()

# The same for a program or a plug-in. The libc that it needs is the one that it was built against.
macro(ac_add_debian_user component name section holds)
    ac_add_debian_package(${component} ${name} ${section} "${holds}")
    set(${prefix}_PACKAGE_DEPENDS libc6)
    if(BUILD_SHARED_LIBS)
        string(APPEND ${prefix}_PACKAGE_DEPENDS ", ${runtime_package} (>= ${PROJECT_VERSION})")
    endif()
endmacro()

if(AC_BUILD_TOOLS)
    ac_add_debian_user(arm_compute_c_tools arm-compute-c-tools utils
        "ac-run, which runs operators on NumPy files")
endif()
if(AC_BUILD_BENCHMARKS)
    ac_add_debian_user(arm_compute_c_bench arm-compute-c-bench utils
        "ac-bench, which times operators on a list of cases")
    # Google Benchmark's shared library has another name in each release, and this package brings it.
    string(APPEND CPACK_DEBIAN_ARM_COMPUTE_C_BENCH_PACKAGE_DEPENDS ", libstdc++6, libbenchmark-dev")
endif()
if(AC_BUILD_ONNXRUNTIME)
    ac_add_debian_user(arm_compute_c_onnxruntime arm-compute-c-onnxruntime libs
        "the execution provider for ONNX Runtime 1.23 and later")
endif()
