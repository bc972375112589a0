/* Comes before each file, to fit MinGW's headers to a compiler that does not claim to be GCC. */
#pragma clang system_header

#define __CRT__NO_INLINE
#define _INC_VADEFS
#include <stdarg.h>

#include <_mingw.h>

#undef __attribute__
#undef __MINGW_ATTRIB_NORETURN
#undef __MINGW_ATTRIB_DEPRECATED
#define __MINGW_ATTRIB_NORETURN
#define __MINGW_ATTRIB_DEPRECATED
