#include "ac-run/output_file.h"

#include "common/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

/* The file that is being written. Static, since a signal handler must find it. */
static char draft[PATH_MAX];
static volatile sig_atomic_t draft_exists;

static void remove_draft(void)
{
    if (draft_exists)
        unlink(draft);
    draft_exists = false;
}

static void remove_draft_and_die(int number)
{
    remove_draft();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void handle_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        if (signal(fatal[i], remove_draft_and_die) == SIG_IGN)
            (void)signal(fatal[i], SIG_IGN);
    }
    (void)signal(SIGXFSZ, SIG_IGN); /* The write fails instead, and can be reported. */
}

static bool system_failure(const char *action, ac_error *error)
{
    return FAIL(error, "cannot %s: %s", action, strerror(errno));
}

bool is_standard_output(const char *path)
{
    struct stat named;
    struct stat open;
    return strcmp(path, "-") == 0 || (stat(path, &named) == 0 && fstat(STDOUT_FILENO, &open) == 0 &&
                                      named.st_dev == open.st_dev && named.st_ino == open.st_ino);
}

/* Reads `name` as a link's text is read: from the folder that holds `path`, which it replaces. */
static bool move_to(char path[PATH_MAX], const char *name)
{
    const char *slash = strrchr(path, '/');
    const size_t kept = slash && name[0] != '/' ? (size_t)(slash + 1 - path) : 0;
    if ((size_t)snprintf(path + kept, PATH_MAX - kept, "%s", name) < PATH_MAX - kept)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

static bool names_descriptor(const char *path)
{
    return strstr(path, "/dev/fd/") == path || strstr(path, "/proc/self/fd/") == path;
}

/* Unlike realpath(), it accepts a last link whose file does not exist yet. */
static bool follow_links(char path[PATH_MAX])
{
    for (int i = 0; i < MAX_LINKS; i++) {
        char text[PATH_MAX];
        const ssize_t length = readlink(path, text, sizeof text - 1);
        if (length < 0 || names_descriptor(path))
            return true;
        text[length] = '\0';
        if (!move_to(path, text))
            return false;
    }
    errno = ELOOP;
    return false;
}

/* As far as the user and the file system allow: FAT, for one, keeps neither owner nor mode. */
static void set_permissions(int descriptor, const struct stat *old)
{
    const mode_t mask = umask(0);
    umask(mask);
    mode_t mode = old ? old->st_mode & 0777 : 0666 & ~mask;
    if (old && fchown(descriptor, old->st_uid, old->st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, old->st_gid) != 0)
        mode &= ~(S_IRWXG & mask); /* Another group gets no more than it would of a new file. */
    (void)fchmod(descriptor, mode);
}

/* `old` is the file to be replaced, or NULL. */
static bool open_draft(output_file *file, const struct stat *old, ac_error *error)
{
    /* A rename would get round a read-only file's protection. */
    if (old && access(file->target, W_OK) != 0)
        return system_failure("write", error);

    handle_signals();
    memcpy(draft, file->target, sizeof draft);
    const int descriptor = move_to(draft, ".ac-run-XXXXXX") ? mkstemp(draft) : -1;
    if (descriptor < 0)
        return system_failure("create a file in its folder", error);
    draft_exists = true;

    set_permissions(descriptor, old);
    file->stream = fdopen(descriptor, "wb");
    if (file->stream)
        return true;
    (void)system_failure("write", error);
    close(descriptor);
    remove_draft();
    return false;
}

/* Opening /dev/fd/N anew would empty its file, whatever the caller had opened it for. So one that
 * appends, or stands past the start, is written where it stands, and a read-only one is refused. */
static FILE *open_descriptor(const char *path)
{
    const int descriptor = (int)strtol(strrchr(path, '/') + 1, NULL, 10);
    const int flags = fcntl(descriptor, F_GETFL);
    if ((flags & O_ACCMODE) == O_RDONLY) {
        errno = EBADF;
        return NULL;
    }
    const bool keeps_contents = (flags & O_APPEND) || lseek(descriptor, 0, SEEK_CUR) > 0;
    return keeps_contents ? fdopen(dup(descriptor), "wb") : fopen(path, "wb");
}

bool output_file_open(const char *path, output_file *file, ac_error *error)
{
    *file = (output_file){0};
    if (is_standard_output(path)) {
        file->stream = stdout;
        return !isatty(STDOUT_FILENO) || FAIL(error, "will not write binary data to a terminal");
    }
    if (!move_to(file->target, path) || !follow_links(file->target))
        return system_failure("write", error);

    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? open_draft(file, NULL, error) : system_failure("write", error);
    if (S_ISREG(old.st_mode) && !names_descriptor(file->target))
        return open_draft(file, &old, error);

    file->stream =
        names_descriptor(file->target) ? open_descriptor(file->target) : fopen(path, "wb");
    file->target[0] = '\0';
    return file->stream || system_failure("write", error);
}

bool output_file_commit(output_file *file, ac_error *error)
{
    const bool replacing = file->target[0] != '\0';
    if (fflush(file->stream) != 0 || (replacing && fsync(fileno(file->stream)) != 0)) {
        (void)system_failure("write", error);
        output_file_discard(file);
        return false;
    }
    if (fclose(file->stream) != 0 || (replacing && rename(draft, file->target) != 0)) {
        (void)system_failure("write", error);
        remove_draft();
        return false;
    }
    draft_exists = false;
    return true;
}

void output_file_discard(output_file *file)
{
    (void)fclose(file->stream);
    remove_draft();
}
