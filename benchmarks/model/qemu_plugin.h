/* The part of QEMU's plugin interface that the model uses: version 1, as in QEMU 7.2. Debian 12
 * ships no header for it. */
#ifndef BENCH_QEMU_PLUGIN_H
#define BENCH_QEMU_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

typedef uint64_t plugin_id;
struct qemu_tb;
struct qemu_insn;
enum { CB_NO_REGS = 0, MEM_RW = 3 };

typedef void translate_callback(plugin_id id, struct qemu_tb *tb);
typedef void execute_callback(unsigned cpu, void *data);
typedef void access_callback(unsigned cpu, uint32_t info, uint64_t address, void *data);
typedef void syscall_callback(plugin_id id, unsigned cpu, int64_t number, uint64_t a1, uint64_t a2,
                              uint64_t a3, uint64_t a4, uint64_t a5, uint64_t a6, uint64_t a7,
                              uint64_t a8);

size_t qemu_plugin_tb_n_insns(const struct qemu_tb *tb);
uint64_t qemu_plugin_tb_vaddr(const struct qemu_tb *tb);
struct qemu_insn *qemu_plugin_tb_get_insn(const struct qemu_tb *tb, size_t index);
const void *qemu_plugin_insn_data(const struct qemu_insn *insn);
const char *qemu_plugin_insn_symbol(const struct qemu_insn *insn);
unsigned qemu_plugin_mem_size_shift(uint32_t info);
void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id id, translate_callback *callback);
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_tb *tb, execute_callback *callback, int flags,
                                          void *data);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_insn *insn, access_callback *callback, int flags,
                                      int accesses, void *data);
void qemu_plugin_register_vcpu_syscall_cb(plugin_id id, syscall_callback *callback);

/* What a plugin defines. */
extern int qemu_plugin_version;
int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv);

#endif
