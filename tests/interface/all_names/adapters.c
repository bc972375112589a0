/* The optional headers. */
#include "all_names.h"

#include <arm_compute/dlpack.h>
#include <arm_compute/openmp.h>
#include <arm_compute/pthreadpool.h>

static void mark(void *marks, size_t index)
{
    ((int *)marks)[index]++;
}

static void expect_each_task_once(ac_scheduler scheduler)
{
    int marks[4] = {0};
    scheduler.parallel_for(scheduler.context, 3, mark, marks);
    EXPECT(HOLDS(int, marks, 1, 1, 1, 0));
}

void use_adapters(void)
{
    expect_each_task_once(ac_openmp_scheduler());
    pthreadpool_t pool = pthreadpool_create(2);
    expect_each_task_once(ac_pthreadpool_scheduler(pool));
    pthreadpool_destroy(pool);

    const ac_tensor_info sent = matrix_info();
    ac_tensor_info received;
    ac_dlpack_storage storage;
    DLTensor tensor;
    float values[6];
    void *data;
    EXPECT_OK(ac_tensor_to_dlpack(&sent, values, &storage, &tensor, NULL));
    EXPECT(tensor.dtype.code == kDLFloat && HOLDS(int64_t, tensor.strides, 3, 1));
    EXPECT_OK(ac_tensor_from_dlpack(&tensor, &received, &data, NULL));
    EXPECT(data == values && HOLDS(ptrdiff_t, received.strides, 12, 4));
#ifdef DLPACK_MAJOR_VERSION
    const DLManagedTensorVersioned managed = {.version.major = 1, .dl_tensor = tensor};
    EXPECT_OK(ac_tensor_from_dlpack_versioned(&managed, true, &received, &data, NULL));
#endif
}
