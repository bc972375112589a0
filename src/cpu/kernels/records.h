/* A plan is a struct that starts with its head, and then *records*: the parts whose number or size
 * varies, such as moves and ops, packed one after another.
 *
 *     | head, body      load  store | move | ops | move |      unused      |
 *                         |     |     ^            ^
 *                         +-----|-----+            |
 *                               +------------------+
 *
 * A link holds a distance and not an address, so a plan may be copied. */
#ifndef AC_CPU_KERNELS_RECORDS_H
#define AC_CPU_KERNELS_RECORDS_H

#include "core/arithmetic.h"
#include "cpu/kernels/plan_head.h"

enum { AC_RECORD_ALIGNMENT = _Alignof(ac_plan) };

/* The room that a record of `bytes` takes. */
static inline size_t ac_record_bytes(size_t bytes)
{
    return (bytes + AC_RECORD_ALIGNMENT - 1) / AC_RECORD_ALIGNMENT * AC_RECORD_ALIGNMENT;
}

static inline bool ac_is_linked(const ac_link *link)
{
    return link->distance != 0;
}

/* The record, which must be there. */
static inline const void *ac_follow(const ac_link *link)
{
    return (const uint8_t *)link + link->distance;
}

/* Where the next record will start. Its planner may fill it in before it knows its size. */
static inline void *ac_next_record(ac_plan_head *head)
{
    return (uint8_t *)head + head->size;
}

/* Ends the plan with a record of `bytes`, and points `link`, which lies in the plan, at it. */
static inline void *ac_add_record(ac_plan_head *head, ac_link *link, size_t bytes)
{
    uint8_t *const record = ac_next_record(head);
    link->distance = (int16_t)(record - (uint8_t *)link);
    head->size += ac_record_bytes(bytes);
    return record;
}

#endif
