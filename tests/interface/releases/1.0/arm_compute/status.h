/** @file
 *  How a call reports failure.
 *
 *  A call that can fail returns an #ac_status and takes an optional #ac_error as its last argument.
 *  A failed call writes nothing but that message. The library never aborts and never prints. */
#ifndef AC_STATUS_H
#define AC_STATUS_H

#include <arm_compute/api.h>

/** The outcome of a call. */
typedef enum ac_status {
    AC_OK = 0,                  /**< Success. */
    AC_ERROR_INVALID = 1,       /**< The arguments make no sense; no library could serve them. */
    AC_ERROR_UNSUPPORTED = 2,   /**< A sound request that this library lacks: fall back. */
    AC_ERROR_OVERFLOW = 3,      /**< A size or an offset does not fit in `ptrdiff_t`. */
    AC_ERROR_OVERLAP = 4,       /**< The output may overlap itself or the input. */
    AC_ERROR_OUT_OF_MEMORY = 5, /**< The allocator refused. Only the layer graph allocates. */
} ac_status;

/** Receives the reason for a failure. A call that succeeds leaves it alone. */
typedef struct ac_error {
    char message[512]; /**< Names the argument and its value. The wording may change. */
} ac_error;

/** A constant name for `status`, such as "unsupported". Never NULL. */
AC_API const char *ac_status_name(ac_status status);

#endif
