#include "harness/program.h"

#include "common/failure.h"
#include "common/files.h"
#include "common/thread_pool.h"
#include "harness/google_benchmark.h"
#include "harness/race.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static void print_help(const program *self)
{
    printf("usage: %s [OPTION]...\n%s\nContenders:", self->name, options_help);
    for (const contender *const *who = self->contenders; *who; who++)
        printf(" %s", (*who)->name);
    putchar('\n');
}

static const contender *find_contender(const program *self, const char *name, size_t length)
{
    for (const contender *const *who = self->contenders; *who; who++)
        if (strlen((*who)->name) == length && strncmp((*who)->name, name, length) == 0)
            return *who;
    return NULL;
}

static bool choose_contenders(const program *self, race *r, ac_error *error)
{
    const char *names = r->options.contenders ? r->options.contenders : self->default_contenders;
    do {
        const size_t length = strcspn(names, ",");
        const contender *who = find_contender(self, names, length);
        if (!who)
            return FAIL(error, "--contenders has '%.*s', which is not a contender", (int)length,
                        names);
        if (r->contender_count == MAX_CONTENDERS)
            return FAIL(error, "--contenders has more than %d names", MAX_CONTENDERS);
        r->contenders[r->contender_count++] = who;
        names += length;
    } while (*names++ == ',');
    return true;
}

static bool check_list_is_kept(const char *list, const char *report, ac_error *error)
{
    if (list && is_same_file(list, report))
        return FAIL(error, "--benchmark_out would overwrite the case list, %s", list);
    if (list && is_same_file(list, "/dev/stdout"))
        return FAIL(error, "standard output goes into the case list, %s", list);
    return true;
}

static bool run_race(race *r, ac_error *error)
{
    if (r->options.list) {
        for (size_t i = 0; i < r->cases.count; i++)
            case_print(&r->cases.at[i]);
        return true;
    }
    r->settings.allowed_features = r->options.allowed_features;
    r->settings.cold = r->options.cold;
    if (r->options.threads == 1)
        return r->options.regions ? race_in_regions(r, error) : race_by_clock(r, error);

    thread_pool *pool = thread_pool_create(r->options.threads, error);
    if (!pool)
        return false;
    r->settings.scheduler = thread_pool_scheduler(pool);
    const bool ok = race_by_clock(r, error);
    thread_pool_destroy(pool);
    return ok;
}

int program_main(const program *self, int argc, char **argv)
{
    race r = {0};
    ac_error error;
    if (!options_parse(&argc, argv, &r.options, &error) || !choose_contenders(self, &r, &error) ||
        !check_list_is_kept(r.options.cases, gb_report_path(argc, argv), &error)) {
        fprintf(stderr, "%s: %s\nTry %s --help.\n", self->name, error.message, self->name);
        return EXIT_USAGE;
    }
    bool ok = true;
    if (r.options.help)
        print_help(self);
    else if (!gb_initialize(argc, argv))
        return EXIT_USAGE;
    else
        ok = case_list_read(r.options.cases, &r.cases, &error) && run_race(&r, &error);
    case_list_free(&r.cases);
    ok = ok && finish_printing(&error);
    if (!ok)
        fprintf(stderr, "%s: %s\n", self->name, error.message);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
