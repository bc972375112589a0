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

/* A map of `count` elements whose factors are merged, as their strides are far apart. */
static ac_index_map random_factors(test_random *random, ptrdiff_t count)
{
    ac_index_map map = {.offset = random_between(random, 0, 9)};
    for (; count > 1; count /= map.at[map.count++].extent) {
        ptrdiff_t extent = random_between(random, 2, count);
        while (count % extent != 0)
            extent--;
        map.at[map.count] = (ac_factor){extent > 1 ? extent : count, 1009 + 2 * map.count};
    }
    return map;
}

/* Whether each product of inner extents of `a` divides, or is divided by, each one of `b`. */
static bool products_nest(const ac_index_map *a, const ac_index_map *b)
{
    for (ptrdiff_t i = a->count, of_a = 1; i > 0; of_a *= a->at[--i].extent)
        for (ptrdiff_t k = b->count, of_b = 1; k > 0; of_b *= b->at[--k].extent)
            if (of_a % of_b != 0 && of_b % of_a != 0)
                return false;
    return true;
}

static void assert_same_addresses(const ac_index_map *a, const ac_index_map *b)
{
    assert_int_equal(count_of(a), count_of(b));
    for (ptrdiff_t i = 0; i < count_of(a); i++)
        assert_int_equal(address_of(a, i), address_of(b, i));
}

static void maps_match_whenever_their_factors_nest(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 2000) {
        const ptrdiff_t count = random_between(random, 1, 15) * random_between(random, 1, 15);
        const ac_index_map given[] = {random_factors(random, count), random_factors(random, count)};
        ac_index_map a = given[0];
        ac_index_map b = given[1];
        const bool nest = products_nest(&a, &b);
        assert_int_equal(ac_index_map_match(&a, &b), nest);
        assert_same_addresses(&a, &given[0]);
        assert_same_addresses(&b, &given[1]);
        for (int i = 0; nest && i < a.count; i++)
            assert_int_equal(a.at[i].extent, b.at[i].extent);
    }
}

static void a_match_of_too_many_factors_is_refused(void **state)
{
    (void)state;
    ac_index_map a = {5, {{4, 1}, {4, 1}, {4, 1}, {4, 1}, {2, 1}}, 0};
    ac_index_map b = {5, {{2, 1}, {4, 1}, {4, 1}, {4, 1}, {4, 1}}, 0};
    assert_false(ac_index_map_match(&a, &b));
    a.at[0].extent = b.at[1].extent = 2;
    assert_true(ac_index_map_match(&a, &b));
    assert_int_equal(a.count, AC_MAX_RANK);
}

int run_index_map_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_composition_gives_the_address_of_every_pick),
        cmocka_unit_test(steps_that_carry_only_together_are_refused),
        cmocka_unit_test(maps_match_whenever_their_factors_nest),
        cmocka_unit_test(a_match_of_too_many_factors_is_refused),
    };
    return cmocka_run_group_tests_name("index map", tests, NULL, NULL);
}
