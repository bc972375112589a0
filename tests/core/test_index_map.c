#include "core/index_map.h"
#include "core/suites.h"
#include "support/random.h"

static ptrdiff_t count_of(const ac_index_map *map)
{
    ptrdiff_t count = 1;
    for (int i = 0; i < map->count; i++)
        count *= map->at[i].extent;
    return count;
}

static ptrdiff_t address_of(const ac_index_map *map, ptrdiff_t index)
{
    ptrdiff_t address = map->offset;
    for (int i = map->count - 1; i >= 0; i--) {
        address += index % map->at[i].extent * map->at[i].stride;
        index /= map->at[i].extent;
    }
    return address;
}

static ac_index_map random_map(test_random *random, int longest, int widest)
{
    ac_index_map map = {.count = (int)random_between(random, 1, 3)};
    for (int i = 0; i < AC_MAX_RANK; i++)
        map.at[i] = (ac_factor){random_between(random, 2, longest),
                                random_between(random, -widest, widest)};
    return map;
}

/* Moves the picks to a random place among `count` indices; false if they do not fit. */
static bool place_within(test_random *random, ac_index_map *picks, ptrdiff_t count)
{
    ptrdiff_t first = 0;
    ptrdiff_t last = count - 1;
    for (int i = 0; i < picks->count; i++) {
        const ptrdiff_t reach = (picks->at[i].extent - 1) * picks->at[i].stride;
        *(reach < 0 ? &first : &last) -= reach;
    }
    if (first > last)
        return false;
    picks->offset = random_between(random, first, last);
    return true;
}

static void a_composition_gives_the_address_of_every_pick(void **state)
{
    (void)state;
    int composed = 0;
    int refused = 0;
    FOR_EACH_ROUND (random, 20000) {
        ac_index_map tensor = random_map(random, 8, 1000);
        ac_index_map_merge(&tensor);
        ac_index_map picks = random_map(random, 4, 6);
        if (!place_within(random, &picks, count_of(&tensor)))
            continue;
        ac_index_map result = {0};
        if (!ac_index_map_compose(&tensor, &picks, &result)) {
            refused++;
            continue;
        }
        composed++;
        assert_int_equal(count_of(&result), count_of(&picks));
        for (ptrdiff_t i = 0; i < count_of(&result); i++)
            assert_int_equal(address_of(&result, i), address_of(&tensor, address_of(&picks, i)));
    }
    assert_true(!runs_the_usual_rounds() || (composed > 1000 && refused > 1000));
}

static void steps_that_carry_only_together_are_refused(void **state)
{
    (void)state;
    const ac_index_map tensor = {2, {{2, 1}, {5, 2}}, 0};
    ac_index_map picks = {2, {{2, 1}, {2, 2}}, 1};
    ac_index_map result;
    assert_true(ac_index_map_compose(&tensor, &picks, &result));
    picks.offset = 2;
    assert_false(ac_index_map_compose(&tensor, &picks, &result));
}

int run_index_map_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_composition_gives_the_address_of_every_pick),
        cmocka_unit_test(steps_that_carry_only_together_are_refused),
    };
    return cmocka_run_group_tests_name("index map", tests, NULL, NULL);
}
