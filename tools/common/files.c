#include "common/files.h"

#include "common/failure.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool read_to_end(FILE *file, char **bytes, size_t *size)
{
    enum { MOST_BYTES = 1 << 28 }; /* A device such as /dev/zero has no end. */
    for (size_t capacity = BUFSIZ; capacity <= MOST_BYTES; capacity *= 2) {
        char *grown = realloc(*bytes, capacity + 1);
        if (!grown)
            return false;
        *bytes = grown;
        *size += fread(grown + *size, 1, capacity - *size, file);
        grown[*size] = '\0';
        if (*size < capacity)
            return !ferror(file);
    }
    errno = EFBIG;
    return false;
}

bool read_file(const char *path, char **bytes, size_t *size, ac_error *error)
{
    *bytes = NULL;
    *size = 0;
    FILE *file = fopen(path, "rb");
    const bool is_read = (file && read_to_end(file, bytes, size)) ||
                         FAIL(error, "cannot read %s: %s", path, strerror(errno));
    if (file)
        (void)fclose(file);
    return is_read;
}

const char *after_byte_order_mark(const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text;
}

bool is_same_file(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}
