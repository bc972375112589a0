# Choices that belong to whoever owns the build, so a parent project never sees them.
option(BUILD_SHARED_LIBS "Build a shared library instead of a static one" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(AC_CCACHE)
    find_program(AC_CCACHE_PROGRAM ccache)
    if(AC_CCACHE_PROGRAM)
        set(CMAKE_C_COMPILER_LAUNCHER ${AC_CCACHE_PROGRAM})
        set(CMAKE_CXX_COMPILER_LAUNCHER ${AC_CCACHE_PROGRAM})
    endif()
endif()
