# The optional headers. Each is tested where its package is found for the target.
find_path(AC_DLPACK_INCLUDE_DIR dlpack/dlpack.h)
if(AC_DLPACK_INCLUDE_DIR)
    ac_add_test(test_dlpack SOURCES test_dlpack.c)
    target_include_directories(test_dlpack SYSTEM PRIVATE ${AC_DLPACK_INCLUDE_DIR})
else()
    message(STATUS "DLPack was not found, so its adapter is not tested")
endif()

# ThreadSanitizer cannot see how these two pools synchronise, as they are not built with it.
if(CMAKE_C_FLAGS MATCHES "sanitize=thread")
    return()
endif()

find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND)
    ac_add_test(test_openmp SOURCES test_openmp.c scheduler_contract.c LIBRARIES OpenMP::OpenMP_C)
else()
    message(STATUS "OpenMP was not found, so its adapter is not tested")
endif()

find_path(AC_PTHREADPOOL_INCLUDE_DIR pthreadpool.h)
find_library(AC_PTHREADPOOL_LIBRARY pthreadpool)
if(AC_PTHREADPOOL_INCLUDE_DIR AND AC_PTHREADPOOL_LIBRARY)
    ac_add_test(test_pthreadpool SOURCES test_pthreadpool.c scheduler_contract.c
        LIBRARIES ${AC_PTHREADPOOL_LIBRARY})
    target_include_directories(test_pthreadpool SYSTEM PRIVATE ${AC_PTHREADPOOL_INCLUDE_DIR})
else()
    message(STATUS "pthreadpool was not found, so its adapter is not tested")
endif()
