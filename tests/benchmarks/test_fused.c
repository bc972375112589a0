/* The chains of some case lists fold into passes that write each byte of the output once. */
#include "graph/passes.h"
#include "harness/workload.h"
#include "support/assertions.h"

/* Counts in `writes` the bytes that a pass changes, from one canary or from another. */
static void count_writes(const workload *work, ac_compiled_graph *compiled, ac_pass *pass,
                         uint8_t *writes)
{
    const size_t bytes = ac_tensor_bytes(&work->output_info);
    uint8_t *outputs[2] = {malloc(bytes), malloc(bytes)};
    ac_pass *const all = compiled->passes;
    ac_pass *const next = pass->next;
    compiled->passes = pass;
    pass->next = NULL;
    for (int canary = 0; canary < 2; canary++) {
        void *output = memset(outputs[canary], canary, bytes);
        assert_ok(ac_compiled_graph_run(compiled, work->inputs, &output, NULL, 0, NULL, &error));
    }
    compiled->passes = all;
    pass->next = next;
    for (size_t i = 0; i < bytes; i++)
        writes[i] += outputs[0][i] == outputs[1][i];
    free(outputs[0]);
    free(outputs[1]);
}

static void assert_writes_once(const bench_case *source)
{
    ac_error failure;
    workload work;
    ac_compiled_graph *compiled = NULL;
    assert_true(workload_make(source, &work, &failure));
    assert_true(chain_compile(&work.chain, NULL, NULL, &compiled, &failure));
    assert_int_equal(ac_compiled_graph_workspace_size(compiled), 0);
    const size_t bytes = ac_tensor_bytes(&work.output_info);
    uint8_t *writes = calloc(bytes, 1);
    for (ac_pass *pass = compiled->passes; pass; pass = pass->next)
        count_writes(&work, compiled, pass, writes);
    for (size_t i = 0; i < bytes; i++)
        if (writes[i] != 1)
            fail_msg("%s writes byte %zu %d times", source->name, i, writes[i]);
    free(writes);
    ac_compiled_graph_destroy(compiled);
    workload_free(&work);
}

static void each_chain_needs_no_workspace_and_no_pass_writes_where_another_does(void **state)
{
    for (char **path = *state; *path; path++) {
        case_list cases;
        assert_true(case_list_read(*path, &cases, &(ac_error){""}));
        for (size_t i = 0; i < cases.count; i++)
            assert_writes_once(&cases.at[i]);
        case_list_free(&cases);
    }
}

int main(int argc, char **argv)
{
    assert_true(argc > 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(
            each_chain_needs_no_workspace_and_no_pass_writes_where_another_does, argv + 1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
