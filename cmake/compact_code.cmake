# Keeps GCC's -O2 from making the code larger where that does not make it faster. For src.
if(NOT CMAKE_C_COMPILER_ID STREQUAL GNU)
    return()
endif()

# ac_add_options(SOURCES OPTION...), where the first is the name of a list.
function(ac_add_options sources)
    set_property(SOURCE ${${sources}} TARGET_DIRECTORY arm_compute_c
        APPEND PROPERTY COMPILE_OPTIONS ${ARGN})
endfunction()

get_target_property(kernels arm_compute_c SOURCES)
set(plans ${kernels})
list(FILTER kernels INCLUDE REGEX "/src/cpu/neon/(arithmetic|copy|reduce)/")
list(FILTER plans EXCLUDE REGEX "/src/cpu/(neon/|portable/|kernels/top_k/(heap|keys|sieve))")

# A kernel's tail goes on from where its main loop has left the pointers. GCC would multiply those
# out beforehand, and keep them in registers of their own. That pays on the short rows of
# resizes and norms, but not in these folders.
ac_add_options(kernels -fno-tree-scev-cprop)

# The rest is mostly checks and plans that run straight through once, where GCC copies much to save
# a call or a jump. Without that it is 7% smaller, and takes 2% more instructions. A small helper on
# a hot path says `inline`.
ac_add_options(plans -fno-inline-functions -fno-partial-inlining -fno-shrink-wrap -falign-loops=4)

# Each of the many affine kernels, too, would have two copies of the loads of its constants.
list(APPEND plans cpu/neon/convert/affine.c)
ac_add_options(plans -freorder-blocks-algorithm=simple)
