#include "harness/emulator.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

/* An emulator makes the process's link name its guest, and leaves the thread's naming itself. */
bool is_emulated(void)
{
    char process[PATH_MAX] = "";
    char thread[PATH_MAX] = "";
    return readlink("/proc/self/exe", process, sizeof process - 1) > 0 &&
           readlink("/proc/thread-self/exe", thread, sizeof thread - 1) > 0 &&
           strcmp(process, thread) != 0;
}
