/* Files that NumPy would not write. Those that it does are in test_ac_run_files.py. */
#include "ac-run/npy.h"
#include "tools/suites.h"

#include <stdlib.h>

typedef struct image {
    char bytes[512];
    size_t size;
} image;

static image image_of(const char *header, const char *data, size_t data_size)
{
    image result;
    const int length = snprintf(result.bytes, sizeof result.bytes, "\x93NUMPY%c%c%c%c%s", 1, 0,
                                (int)strlen(header), 0, header);
    memcpy(result.bytes + length, data, data_size);
    result.size = (size_t)length + data_size;
    return result;
}

/* A stream in memory has no length to ask for, like a pipe. */
static bool read_image(image *file, bool regular, npy_array *array, ac_error *error)
{
    FILE *stream = regular ? tmpfile() : fmemopen(file->bytes, file->size, "rb");
    assert_non_null(stream);
    if (regular) {
        assert_int_equal(fwrite(file->bytes, 1, file->size, stream), file->size);
        rewind(stream);
    }
    const bool done = npy_read(stream, array, error);
    fclose(stream);
    return done;
}

static void assert_refused(image file, const char *cause)
{
    for (int regular = 0; regular < 2; regular++) {
        npy_array array = {0};
        ac_error error;
        assert_false(read_image(&file, regular, &array, &error));
        assert_mentions(error.message, cause);
        assert_null(array.data);
    }
}

static void headers_of_other_writers_are_read(void **state)
{
    (void)state;
    static const char *const headers[] = {
        "{'descr': '>u2', 'fortran_order': True, 'shape': (2L, 1L), }   \n",
        "{\"shape\":(2,1,),\"fortran_order\":True,\"descr\":\">u2\"}",
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        image file = image_of(headers[i], "\1\2\3\4", 4);
        npy_array array;
        ac_error error;
        assert_true(read_image(&file, true, &array, &error));
        assert_int_equal(array.info.type, AC_TYPE_U16);
        assert_true(ac_shape_equal(&array.info.shape, &(ac_shape){2, {2, 1}}));
        assert_memory_equal(array.data, ((uint16_t[]){0x0102, 0x0304}), 4);
        free(array.data);
    }
}

static void a_file_cut_at_any_byte_is_refused_as_truncated(void **state)
{
    (void)state;
    image file = image_of("{'descr': '<u2', 'fortran_order': False, 'shape': (2,), }\n", "abcd", 4);
    while (--file.size > 0)
        assert_refused(file, "truncated");
}

static void bad_headers_are_refused_by_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "expected '{'"},
        {"{'descr' '<f4'}", "expected ':'"},
        {"{'descr': '<f4}", "expected a dtype"},
        {"{'descr': ''}", "unknown type"},
        {"{'descr': 'float'}", "unknown type"},
        {"{'descr': 'complex64'}", "(dtype 'complex64') is not supported"},
        {"{'descr': '<f16'}", "long double"},
        {"{'descr': '<f4' 'shape': ()}", "expected a key or '}'"},
        {"{'descr': '<f4', 'shape': ()}", "no 'fortran_order'"},
        {"{'fortran_order': 1}", "True or False"},
        {"{'colour': 1}", "unknown key 'colour'"},
        {"{} {}", "only padding"},
        {"{'shape': 3}", "a shape in brackets"},
        {"{'shape': (2 3)}", "an extent or ')'"},
        {"{'shape': (2, -3)}", "negative extent -3"},
        {"{'shape': (1, 99999999999999999999)}", "axis 1 of the header's shape is too large"},
        {"{'shape': (1,1,1,1,1,1,1,1,1,1)}", "rank 10"},
        {"{'descr': '|u1', 'fortran_order': False, 'shape': (2000000000,)}",
         "should take 2000000000 bytes, but only 0 follow"},
        {"{'descr': '<f8', 'fortran_order': False, 'shape': (2000000000, 2000000000)}",
         "promises more than any file holds"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(image_of(cases[i][0], "", 0), cases[i][1]);
}

static void a_bad_preamble_is_refused_by_cause(void **state)
{
    (void)state;
    assert_refused((image){"1,2,3\n4,5,6\n", 12}, "not a .npy file");
    assert_refused((image){"\x93NUMPY\4\0\0\0\0\0", 12}, "version 4.0");
    assert_refused((image){"\x93NUMPY\2\0\xff\xff\xff\xff{", 13},
                   "header should take 4294967295 bytes, but only 1 follow");
}

static void a_type_that_numpy_lacks_is_not_written(void **state)
{
    (void)state;
    uint16_t value = 0;
    const npy_array array = {{.type = AC_TYPE_BF16}, &value};
    ac_error error;
    assert_false(npy_write(stdout, &array, &error));
    assert_mentions(error.message, "bf16");
}

int run_npy_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headers_of_other_writers_are_read),
        cmocka_unit_test(a_file_cut_at_any_byte_is_refused_as_truncated),
        cmocka_unit_test(bad_headers_are_refused_by_cause),
        cmocka_unit_test(a_bad_preamble_is_refused_by_cause),
        cmocka_unit_test(a_type_that_numpy_lacks_is_not_written),
    };
    return cmocka_run_group_tests_name("npy", tests, NULL, NULL);
}
