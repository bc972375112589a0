#include "core/suites.h"

static void each_status_has_a_name_of_its_own(void **state)
{
    (void)state;
    assert_string_equal(ac_status_name(AC_OK), "ok");
    assert_string_equal(ac_status_name(AC_ERROR_INVALID), "invalid");
    assert_string_equal(ac_status_name(AC_ERROR_UNSUPPORTED), "unsupported");
    assert_string_equal(ac_status_name(AC_ERROR_OVERFLOW), "overflow");
    assert_string_equal(ac_status_name(AC_ERROR_OVERLAP), "overlap");
    assert_string_equal(ac_status_name(AC_ERROR_OUT_OF_MEMORY), "out of memory");
    assert_string_equal(ac_status_name((ac_status)99), "unknown");
}

static void the_message_is_optional_and_success_leaves_it_alone(void **state)
{
    (void)state;
    assert_int_equal(ac_window_validate(NULL, NULL), AC_ERROR_INVALID);
    ac_error kept = {"kept"};
    assert_int_equal(ac_window_validate(&WINDOW({0, 1, 1}), &kept), AC_OK);
    assert_string_equal(kept.message, "kept");
}

static void the_library_has_the_version_of_its_headers(void **state)
{
    (void)state;
    assert_int_equal(ac_version(), AC_VERSION);
}

int run_status_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_status_has_a_name_of_its_own),
        cmocka_unit_test(the_message_is_optional_and_success_leaves_it_alone),
        cmocka_unit_test(the_library_has_the_version_of_its_headers),
    };
    return cmocka_run_group_tests_name("status", tests, NULL, NULL);
}
