# The warnings that all of the project's code is held to.
function(ac_warnings target)
    target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${AC_WERROR}>:-Werror>)
    # Old Clang takes `= {0}` for a mistake if the struct starts with another.
    if(CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_LESS 10)
        target_compile_options(${target} PRIVATE -Wno-missing-braces)
    endif()
endfunction()

# The warnings for all but the tests, where cmocka's macros convert freely.
function(ac_strict_warnings target)
    ac_warnings(${target})
    target_compile_options(${target} PRIVATE
        -Wpedantic -Wconversion -Wshadow -Wundef -Wvla
        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
endfunction()
