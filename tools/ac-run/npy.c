#include "ac-run/npy.h"

#include "ac-run/npy_header.h"
#include "common/failure.h"

#include <arm_compute/permute.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAGIC "\x93NUMPY"

enum {
    MAGIC_SIZE = sizeof MAGIC - 1,
    VERSION_1_PREAMBLE_SIZE = MAGIC_SIZE + 4, /* Then two bytes of version and two of length. */
    DATA_ALIGNMENT = 64,
    FIRST_PIPE_READ = 1 << 16,
};

static bool truncated(const char *part, size_t needed, size_t found, ac_error *error)
{
    return FAIL(error, "the file is truncated: its %s should take %zu bytes, but only %zu follow",
                part, needed, found);
}

/* Words the failure of a read that came short. */
static bool came_short(FILE *stream, const char *part, size_t needed, size_t found, ac_error *error)
{
    if (ferror(stream))
        return FAIL(error, "cannot read: %s", strerror(errno));
    return truncated(part, needed, found, error);
}

/* The bytes that are left in a regular file; -1 for any other stream. */
static off_t bytes_left(FILE *stream)
{
    struct stat file;
    const off_t position = ftello(stream);
    if (position < 0 || fstat(fileno(stream), &file) != 0 || !S_ISREG(file.st_mode))
        return -1;
    return file.st_size - position;
}

/* Reads `size` bytes into `*bytes`, which starts as NULL and must be freed even on failure. The
 * size is the file's own claim, so a stream of unknown length earns its memory as data arrives. */
static bool read_part(FILE *stream, const char *part, size_t size, char **bytes, ac_error *error)
{
    const off_t left = bytes_left(stream);
    if (left >= 0 && (uintmax_t)left < size)
        return truncated(part, size, (size_t)left, error);

    size_t done = 0;
    do {
        size_t wanted = size - done;
        if (left < 0 && wanted > done + FIRST_PIPE_READ)
            wanted = done + FIRST_PIPE_READ;
        char *grown = realloc(*bytes, size ? done + wanted : 1);
        if (!grown)
            return FAIL(error, "out of memory for the %zu bytes of its %s", size, part);
        *bytes = grown;
        const size_t got = fread(grown + done, 1, wanted, stream);
        done += got;
        if (got < wanted)
            return came_short(stream, part, size, done, error);
    } while (done < size);
    return true;
}

static bool read_magic(FILE *stream, ac_error *error)
{
    static const struct {
        const char *start;
        const char *name;
    } lookalikes[] = {
        {"PK",
         "an .npz or other zip archive: take one array out of it and write that with np.save"},
        {"\x1f\x8b", "compressed with gzip: unpack it first"},
        {"\x80", "a Python pickle: write the array with np.save"},
    };

    char start[MAGIC_SIZE] = {0};
    const size_t got = fread(start, 1, sizeof start, stream);
    if (got == 0 && !ferror(stream))
        return FAIL(error, "the file is empty");
    if (memcmp(start, MAGIC, got) == 0)
        return got == MAGIC_SIZE || came_short(stream, "signature", MAGIC_SIZE, got, error);

    for (size_t i = 0; i < sizeof lookalikes / sizeof *lookalikes; i++) {
        if (memcmp(start, lookalikes[i].start, strlen(lookalikes[i].start)) == 0)
            return FAIL(error, "not a .npy file: it is %s", lookalikes[i].name);
    }
    return FAIL(error, "not a .npy file: it lacks the magic string \\x93NUMPY");
}

/* Reads a little-endian number of at most four bytes. */
static bool read_number(FILE *stream, const char *part, size_t size, size_t *value, ac_error *error)
{
    unsigned char bytes[4];
    const size_t got = fread(bytes, 1, size, stream);
    if (got < size)
        return came_short(stream, part, size, got, error);
    *value = 0;
    for (size_t i = 0; i < size; i++)
        *value |= (size_t)bytes[i] << (8 * i);
    return true;
}

static bool read_header(FILE *stream, npy_header *header, ac_error *error)
{
    size_t version;
    if (!read_magic(stream, error) || !read_number(stream, "version", 2, &version, error))
        return false;
    const size_t major = version & 0xff;
    const size_t minor = version >> 8;
    if (major < 1 || major > 3 || minor != 0)
        return FAIL(error, ".npy version %zu.%zu is not supported: only 1.0, 2.0 and 3.0 are",
                    major, minor);

    size_t length;
    char *text = NULL;
    const bool done = read_number(stream, "header length", major == 1 ? 2 : 4, &length, error) &&
                      read_part(stream, "header", length, &text, error) &&
                      npy_header_parse(text, length, header, error);
    free(text);
    return done;
}

static bool describe(const npy_header *header, ac_tensor_info *info, ac_error *error)
{
    /* An array in Fortran order is the transpose of a dense one with its extents reversed. */
    ac_shape stored = header->shape;
    for (int i = 0; header->fortran_order && i < stored.rank; i++)
        stored.extents[i] = header->shape.extents[stored.rank - 1 - i];

    static const ac_permute_desc reverse;
    ac_view view = {0};
    if (ac_tensor_info_dense(header->type, &stored, &view.info, error) != AC_OK ||
        (header->fortran_order && ac_permute_view(&view, &reverse, error) != AC_OK))
        return FAIL(error, "the header promises more than any file holds: %s", error->message);
    *info = view.info;
    return true;
}

static void swap_bytes(char *data, size_t size, size_t width)
{
    for (char *element = data; element < data + size; element += width) {
        for (char *low = element, *high = element + width - 1; low < high; low++, high--) {
            const char byte = *low;
            *low = *high;
            *high = byte;
        }
    }
}

bool npy_read(FILE *stream, npy_array *array, ac_error *error)
{
    npy_header header;
    ac_tensor_info info;
    if (!read_header(stream, &header, error) || !describe(&header, &info, error))
        return false;

    const size_t size = ac_tensor_bytes(&info);
    char *data = NULL;
    if (!read_part(stream, "data", size, &data, error)) {
        free(data);
        return false;
    }
    if (header.swapped)
        swap_bytes(data, size, ac_type_size(info.type));
    *array = (npy_array){info, data};
    return true;
}

bool npy_write(FILE *stream, const npy_array *array, ac_error *error)
{
    npy_header_text header;
    if (!npy_header_format(array->info.type, &array->info.shape, &header, error))
        return false;

    /* Spaces and a newline pad the header, so that the data can be mapped into memory. */
    const size_t unpadded = VERSION_1_PREAMBLE_SIZE + strlen(header.text) + 1;
    const int length = (int)((unpadded + DATA_ALIGNMENT - 1) / DATA_ALIGNMENT * DATA_ALIGNMENT) -
                       VERSION_1_PREAMBLE_SIZE;
    const size_t size = ac_tensor_bytes(&array->info);
    if (fprintf(stream, MAGIC "%c%c%c%c%-*s\n", 1, 0, length & 0xff, length >> 8, length - 1,
                header.text) < 0 ||
        fwrite(array->data, 1, size, stream) < size)
        return FAIL(error, "cannot write: %s", strerror(errno));
    return true;
}
