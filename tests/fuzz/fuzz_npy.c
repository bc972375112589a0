/* The .npy reader refuses with a message, or gives an array that survives being written back. */
#include "ac-run/npy.h"

#include <stdlib.h>
#include <string.h>

static bool read_bytes(void *bytes, size_t size, npy_array *array)
{
    FILE *stream = fmemopen(bytes, size, "rb");
    if (!stream)
        return false;
    ac_error error = {{0}};
    const bool done = npy_read(stream, array, &error);
    fclose(stream);
    if (!done && !error.message[0])
        abort();
    return done;
}

static void check_round_trip(npy_array array)
{
    /* Read as row-major, the bytes of a file in Fortran order serve as well as any. */
    const ac_shape shape = array.info.shape;
    ac_error error;
    char *bytes;
    size_t size;
    FILE *stream = open_memstream(&bytes, &size);
    if (array.info.type == AC_TYPE_BF16)
        array.info.type = AC_TYPE_U16; /* As ac-run saves it. */
    if (!stream || ac_tensor_info_dense(array.info.type, &shape, &array.info, NULL) != AC_OK ||
        !npy_write(stream, &array, &error) || fclose(stream) != 0)
        abort();

    npy_array again;
    if (!read_bytes(bytes, size, &again) || again.info.type != array.info.type ||
        !ac_shape_equal(&again.info.shape, &shape) ||
        memcmp(again.data, array.data, ac_tensor_bytes(&array.info)) != 0)
        abort();
    free(again.data);
    free(bytes);
}

static void check_file(void *bytes, size_t size)
{
    npy_array array;
    if (!read_bytes(bytes, size, &array))
        return;
    if (ac_tensor_bytes(&array.info) > size)
        abort();
    check_round_trip(array);
    free(array.data);
}

/* Takes the input as a whole file; then as a header's dictionary; then as the shape in a sound
 * one. The last two have a sound preamble and some data, to let a short run reach deep. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { PREAMBLE = 10, MOST = 1024, DATA = 256 };
    static const char *const prefixes[] = {"", "{'descr':'>i2','fortran_order':True,'shape':("};
    static const char *const suffixes[] = {"", ")}"};
    if (size > MOST)
        return 0;

    char file[2 * MOST] = {0};
    memcpy(file, data, size);
    check_file(file, size);

    for (int i = 0; i < 2; i++) {
        const int length = sprintf(file + PREAMBLE, "%s%.*s%s", prefixes[i], (int)size,
                                   (const char *)data, suffixes[i]);
        const char preamble[PREAMBLE] = {'\x93', 'N', 'U', 'M',          'P',
                                         'Y',    1,   0,   (char)length, (char)(length >> 8)};
        memcpy(file, preamble, PREAMBLE);
        check_file(file, PREAMBLE + (size_t)length + DATA);
    }
    return 0;
}
