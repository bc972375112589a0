#include "core/sized.h"
#include "core/suites.h"

/* One struct in three versions. The library knows the middle one. */
typedef struct older {
    size_t size, first;
} older;

typedef struct known {
    size_t size, first, second;
} known;

typedef struct newer {
    size_t size, first, second, third;
} newer;

static ac_status read_known(const void *given, known *copy, ac_error *error)
{
    *copy = (known){9, 9, 9};
    return AC_READ_SIZED(given, first, copy, "options", error);
}

static void an_older_struct_reads_as_zero_past_its_end(void **state)
{
    (void)state;
    const size_t sizes[] = {0, sizeof(older)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const newer memory = {sizes[i], 7, 8, 8}; /* What follows it is not the caller's. */
        known copy;
        assert_ok(read_known(&memory, &copy, &error));
        assert_true(copy.size == sizeof copy && copy.first == 7 && copy.second == 0);
    }
}

static void a_newer_struct_passes_while_it_uses_nothing_new(void **state)
{
    (void)state;
    newer given = {sizeof given, 7, 8, 0};
    known copy;
    assert_ok(read_known(&given, &copy, &error));
    assert_true(copy.first == 7 && copy.second == 8);
    given.third = 1;
    assert_fails(read_known(&given, &copy, &error), AC_ERROR_UNSUPPORTED, "options sets byte");
}

static void a_size_that_no_version_had_is_invalid(void **state)
{
    (void)state;
    known copy;
    assert_fails(read_known(&(older){3, 7}, &copy, &error), AC_ERROR_INVALID, "size 3");
    assert_fails(read_known(&(older){SIZE_MAX, 7}, &copy, &error), AC_ERROR_INVALID, "size");
}

static void no_struct_reads_as_the_defaults(void **state)
{
    (void)state;
    known copy;
    assert_ok(read_known(NULL, &copy, &error));
    assert_true(copy.first == 0 && copy.second == 0);
}

int run_sized_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_older_struct_reads_as_zero_past_its_end),
        cmocka_unit_test(a_newer_struct_passes_while_it_uses_nothing_new),
        cmocka_unit_test(a_size_that_no_version_had_is_invalid),
        cmocka_unit_test(no_struct_reads_as_the_defaults),
    };
    return cmocka_run_group_tests_name("sized", tests, NULL, NULL);
}
