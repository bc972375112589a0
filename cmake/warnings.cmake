# The warnings that all of the project's code is held to.
function(ac_warnings target)
    target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${AC_WERROR}>:-Werror>)
endfunction()

# The warnings for all but the tests, where cmocka's macros convert freely.
function(ac_strict_warnings target)
    ac_warnings(${target})
    target_compile_options(${target} PRIVATE
        -Wpedantic -Wconversion -Wshadow -Wundef -Wvla
        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
endfunction()
