# The library's options are spelled for GCC. clang-cl ignores some of those and misreads others:
# its -Wall is every warning that there is. After /clang: it takes each as Clang would.
if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "arm_compute_c needs GCC or Clang. In Visual Studio, choose clang-cl: -T ClangCL")
endif()

# An option starts an item of the list, or follows the condition of a generator expression.
function(ac_respell_options kind name)
    get_property(options ${kind} ${name} PROPERTY COMPILE_OPTIONS)
    string(REGEX REPLACE "(;|>:)([-+])" "\\1/clang:\\2" options ";${options}")
    set_property(${kind} ${name} PROPERTY COMPILE_OPTIONS ${options})
endfunction()

ac_respell_options(TARGET arm_compute_c)
get_target_property(sources arm_compute_c SOURCES)
foreach(source IN LISTS sources)
    ac_respell_options(SOURCE ${source})
endforeach()

# CMake calls the linker itself here, not through the compiler.
set_property(TARGET arm_compute_c PROPERTY LINK_OPTIONS "")
