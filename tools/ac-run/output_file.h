/* Writes a file so that a failure, or an interrupt, leaves what was there before.
 *
 * A regular file is written beside its place and renamed into it, with the old one's permissions.
 * Symbolic links are followed. What cannot be replaced is written directly: a pipe, a device, or a
 * descriptor that the caller opened, such as standard output. One may be open at a time. */
#ifndef AC_RUN_OUTPUT_FILE_H
#define AC_RUN_OUTPUT_FILE_H

#include <arm_compute/status.h>

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct output_file {
    FILE *stream;
    char target[PATH_MAX]; /* The file to replace; empty when writing directly. */
} output_file;

/* Whether `path` is "-" or another name for standard output. */
bool is_standard_output(const char *path);

/* On success, either of the next two functions must follow. */
bool output_file_open(const char *path, output_file *file, ac_error *error);

/* Closes the file and puts it in its place. */
bool output_file_commit(output_file *file, ac_error *error);

/* Closes the file and drops what was written, if that can be done. */
void output_file_discard(output_file *file);

#endif
