#include <dlpack/dlpack.h>

/* What DLPack 1.0 adds, for systems with an older header. */
#ifndef DLPACK_MAJOR_VERSION
#define DLPACK_MAJOR_VERSION          1
#define DLPACK_FLAG_BITMASK_READ_ONLY 1UL
typedef struct DLManagedTensorVersioned { // NOLINT(readability-identifier-naming)
    struct {
        uint32_t major, minor;
    } version;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    DLTensor dl_tensor;
} DLManagedTensorVersioned; // NOLINT(readability-identifier-naming)
#endif

#include <arm_compute/dlpack.h>

#include "support/assertions.h"
#include "support/tensors.h"

#include <arm_compute/copy.h>

static int16_t values[] = {0, 1, 2, 3, 4, 5};

static DLTensor matrix(int64_t *shape, int64_t *strides)
{
    return (DLTensor){values, {kDLCPU, 0}, 2, {kDLInt, 16, 1}, shape, strides, 0};
}

static void a_tensor_without_strides_is_dense(void **state)
{
    (void)state;
    const DLTensor tensor = matrix((int64_t[]){2, 3}, NULL);
    ac_tensor_info info = {0};
    void *data = NULL;
    assert_ok(ac_tensor_from_dlpack(&tensor, &info, &data, &error));
    assert_ptr_equal(data, values);
    assert_values(info.shape.extents, info.shape.rank, 2, 3);
    assert_values(info.strides, 2, 6, 2);
}

static void an_operator_reads_through_the_strides_and_the_byte_offset(void **state)
{
    (void)state;
    DLTensor tensor = matrix((int64_t[]){3, 2}, (int64_t[]){-1, 3});
    tensor.byte_offset = 2 * sizeof *values;
    ac_tensor_info info = {0};
    void *data = NULL;
    assert_ok(ac_tensor_from_dlpack(&tensor, &info, &data, &error));
    const ac_tensor_info output_info = dense_info(AC_TYPE_I16, SHAPE(3, 2));
    int16_t output[6];
    assert_ok(ac_copy(&info, data, &output_info, output, NULL, &error));
    assert_values(output, 6, 2, 5, 1, 4, 0, 3);
}

static void every_type_goes_out_under_its_code_and_comes_back(void **state)
{
    (void)state;
    /* In the order of ac_type, by the numbers of DLPack's specification. */
    const uint8_t codes[] = {6, 0, 1, 0, 1, 0, 1, 0, 1, 2, 4, 2, 2};
    for (ac_type type = AC_TYPE_BOOL; type <= AC_TYPE_F64; type++) {
        const ptrdiff_t size = (ptrdiff_t)element_size(type);
        const ac_tensor_info info = {
            .shape = SHAPE(2, 3, 4), .strides = {-9 * size, 0, 2 * size}, .type = type};
        ac_dlpack_storage storage;
        DLTensor tensor = {0};
        assert_ok(ac_tensor_to_dlpack(&info, values, &storage, &tensor, &error));
        assert_int_equal(tensor.device.device_type, kDLCPU);
        assert_int_equal(tensor.dtype.code, codes[type - AC_TYPE_BOOL]);
        assert_true(tensor.dtype.bits == 8 * size && tensor.dtype.lanes == 1);
        assert_values(tensor.shape, tensor.ndim, 2, 3, 4);
        assert_values(tensor.strides, tensor.ndim, -9, 0, 2);

        ac_tensor_info back = {0};
        void *data = NULL;
        assert_ok(ac_tensor_from_dlpack(&tensor, &back, &data, &error));
        assert_ptr_equal(data, values);
        assert_int_equal(back.type, type);
        assert_values(back.strides, back.shape.rank, -9 * size, 0, 2 * size);
    }
}

/* Also checks that a failure writes nothing. */
static ac_status import(DLTensor tensor, ac_error *error)
{
    ac_tensor_info info = {0};
    void *data = &info;
    const ac_status status = ac_tensor_from_dlpack(&tensor, &info, &data, error);
    assert_int_equal(info.type != AC_TYPE_UNKNOWN, status == AC_OK);
    assert_int_equal(data != &info, status == AC_OK);
    return status;
}

static void scalars_empty_tensors_and_unused_strides_are_taken(void **state)
{
    (void)state;
    DLTensor tensor = matrix(NULL, NULL);
    tensor.ndim = 0;
    assert_ok(import(tensor, &error));
    tensor = matrix((int64_t[]){5, 0}, (int64_t[]){INT64_MAX, INT64_MIN});
    tensor.data = NULL;
    assert_ok(import(tensor, &error));
    assert_ok(import(matrix((int64_t[]){1, 6}, (int64_t[]){INT64_MIN, 1}), &error));
}

static void what_the_library_lacks_is_unsupported(void **state)
{
    (void)state;
    const DLTensor plain = matrix((int64_t[]){2, 3}, NULL);
    DLTensor tensor = plain;
    tensor.device.device_type = kDLCUDA;
    assert_fails(import(tensor, &error), AC_ERROR_UNSUPPORTED, "device type 2");
    tensor = plain;
    tensor.ndim = 9;
    assert_fails(import(tensor, &error), AC_ERROR_UNSUPPORTED, "rank 9");
    const DLDataType dtypes[] = {
        {kDLComplex, 64, 1}, {kDLInt, 4, 1}, {kDLFloat, 32, 4}, {kDLOpaqueHandle, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        tensor = plain;
        tensor.dtype = dtypes[i];
        assert_fails(import(tensor, &error), AC_ERROR_UNSUPPORTED, "dtype");
    }
}

static void an_unsound_tensor_is_refused_both_ways(void **state)
{
    (void)state;
    assert_fails(import(matrix(NULL, NULL), &error), AC_ERROR_INVALID, "extents is NULL");
    assert_fails(import(matrix((int64_t[]){2, -3}, NULL), &error), AC_ERROR_INVALID, "-3");
    assert_fails(import(matrix((int64_t[]){2, INT64_MAX}, NULL), &error), AC_ERROR_OVERFLOW,
                 "9223372036854775807");
    assert_fails(import(matrix((int64_t[]){2, 3}, (int64_t[]){INT64_MIN, 1}), &error),
                 AC_ERROR_OVERFLOW, "axis 0");
    assert_fails(import(matrix((int64_t[]){2, 3}, (int64_t[]){1, PTRDIFF_MAX / 2}), &error),
                 AC_ERROR_OVERFLOW, "axis 1");
    DLTensor tensor = matrix((int64_t[]){2, 3}, NULL);
    tensor.byte_offset = UINT64_MAX;
    assert_fails(import(tensor, &error), AC_ERROR_OVERFLOW, "byte offset");
    assert_int_equal(ac_tensor_from_dlpack(NULL, NULL, NULL, NULL), AC_ERROR_INVALID);

    const ac_tensor_info info = {.shape = SHAPE(2), .strides = {3}, .type = AC_TYPE_I16};
    ac_dlpack_storage storage;
    assert_fails(ac_tensor_to_dlpack(&info, values, &storage, &tensor, &error), AC_ERROR_INVALID,
                 "stride 3");
    assert_fails(ac_tensor_to_dlpack(&info, values, NULL, &tensor, &error), AC_ERROR_INVALID,
                 "storage is NULL");
}

static void all_memory_that_the_cpu_can_address_is_taken(void **state)
{
    (void)state;
    const DLDeviceType devices[] = {kDLCPU, kDLCUDAHost, kDLROCMHost, kDLCUDAManaged};
    DLTensor tensor = matrix((int64_t[]){2, 3}, NULL);
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        tensor.device.device_type = devices[i];
        assert_ok(import(tensor, &error));
    }
}

static void an_empty_tensor_goes_out_with_a_null_pointer(void **state)
{
    (void)state;
    const ac_tensor_info info = dense_info(AC_TYPE_I16, SHAPE(3, 0));
    ac_dlpack_storage storage;
    DLTensor tensor = {.data = values};
    assert_ok(ac_tensor_to_dlpack(&info, values, &storage, &tensor, &error));
    assert_null(tensor.data);
}

static void a_managed_tensor_has_its_version_and_its_flags_checked(void **state)
{
    (void)state;
    DLManagedTensorVersioned managed = {.version = {DLPACK_MAJOR_VERSION, 99},
                                        .flags = DLPACK_FLAG_BITMASK_READ_ONLY,
                                        .dl_tensor = matrix((int64_t[]){2, 3}, NULL)};
    ac_tensor_info info;
    void *data = NULL;
    assert_fails(ac_tensor_from_dlpack_versioned(&managed, true, &info, &data, &error),
                 AC_ERROR_INVALID, "read-only");
    assert_fails(ac_tensor_from_dlpack_versioned(NULL, true, &info, &data, &error),
                 AC_ERROR_INVALID, "managed is NULL");
    assert_null(data);
    assert_ok(ac_tensor_from_dlpack_versioned(&managed, false, &info, &data, &error));
    assert_ptr_equal(data, values);
    managed.flags = 0;
    assert_ok(ac_tensor_from_dlpack_versioned(&managed, true, &info, &data, &error));

    memset(&managed, 0xFF, sizeof managed);
    managed.version.major = 7;
    assert_fails(ac_tensor_from_dlpack_versioned(&managed, true, &info, &data, &error),
                 AC_ERROR_UNSUPPORTED, "major version 7");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tensor_without_strides_is_dense),
        cmocka_unit_test(an_operator_reads_through_the_strides_and_the_byte_offset),
        cmocka_unit_test(every_type_goes_out_under_its_code_and_comes_back),
        cmocka_unit_test(scalars_empty_tensors_and_unused_strides_are_taken),
        cmocka_unit_test(what_the_library_lacks_is_unsupported),
        cmocka_unit_test(an_unsound_tensor_is_refused_both_ways),
        cmocka_unit_test(all_memory_that_the_cpu_can_address_is_taken),
        cmocka_unit_test(an_empty_tensor_goes_out_with_a_null_pointer),
        cmocka_unit_test(a_managed_tensor_has_its_version_and_its_flags_checked),
    };
    return cmocka_run_group_tests_name("dlpack", tests, NULL, NULL);
}
