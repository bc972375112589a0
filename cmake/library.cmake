# The library's target. The folders under src/ add their sources to it.
add_library(arm_compute_c)
add_library(arm_compute_c::arm_compute_c ALIAS arm_compute_c)

target_include_directories(arm_compute_c
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_features(arm_compute_c PUBLIC c_std_11)
set_target_properties(arm_compute_c PROPERTIES
    C_STANDARD 11
    C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden
    DEFINE_SYMBOL AC_BUILDING_SHARED
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR})

# Frameworks link the static library into shared ones.
if(NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE AND NOT CMAKE_SYSTEM_NAME STREQUAL Generic)
    set_target_properties(arm_compute_c PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()

ac_strict_warnings(arm_compute_c)

# A target's options follow the parent's flags, so the promised rounding survives -ffast-math. At
# link time, that flag would make a shared library turn off subnormals for the whole process.
target_compile_options(arm_compute_c PRIVATE -fno-fast-math -ffp-contract=off)
target_link_options(arm_compute_c PRIVATE -fno-fast-math)

# A program that links with --gc-sections keeps only the operators that it calls.
target_compile_options(arm_compute_c PRIVATE -ffunction-sections -fdata-sections)

# The shared library calls its own functions directly, not through the PLT.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    target_link_options(arm_compute_c PRIVATE LINKER:-Bsymbolic-functions)
endif()

# Loops align themselves, and padding a thousand functions as well would take kilobytes.
target_compile_options(arm_compute_c PRIVATE $<$<C_COMPILER_ID:GNU>:-falign-functions=4>)

# Hot loops are vectorised or unrolled by hand, and the rest run over at most eight axes. -O3 would
# add set-up to those short loops, and half again to the code.
target_compile_options(arm_compute_c PRIVATE $<$<CONFIG:Release>:-O2>)
