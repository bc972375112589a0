/* QEMU plugin for programs of one thread. It prints "instructions COUNT" for each region
 * (region.h). The cost model's plugin keeps a region's whole trace, which for a network is too
 * much. */
#include "qemu_plugin.h"
#include "region.h"

#include <inttypes.h>
#include <stdio.h>

int qemu_plugin_version = 1;

static uint64_t instructions;

static void on_execute(unsigned cpu, void *length)
{
    (void)cpu;
    instructions += (uintptr_t)length;
}

static void on_translate(plugin_id id, struct qemu_tb *tb)
{
    (void)id;
    void *length = (void *)qemu_plugin_tb_n_insns(tb); /* NOLINT(performance-no-int-to-ptr) */
    qemu_plugin_register_vcpu_tb_exec_cb(tb, on_execute, CB_NO_REGS, length);
}

static void on_syscall(plugin_id id, unsigned cpu, int64_t number, uint64_t magic, uint64_t open,
                       uint64_t a3, uint64_t a4, uint64_t a5, uint64_t a6, uint64_t a7, uint64_t a8)
{
    (void)id, (void)cpu, (void)a3, (void)a4, (void)a5, (void)a6, (void)a7, (void)a8;
    if (number != REGION_SYSCALL || magic != REGION_MAGIC)
        return;
    if (!open) {
        printf("instructions %" PRIu64 "\n", instructions);
        fflush(stdout);
    }
    instructions = 0;
}

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv)
{
    (void)info, (void)argc, (void)argv;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
    qemu_plugin_register_vcpu_syscall_cb(id, on_syscall);
    return 0;
}
