/* Joins the library's sources when it is a subproject, to see which flags they end up with. */
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "The parent's -ffast-math reaches the library"
#endif

typedef int not_empty;
