#include "model/version.h"

#include "base/hash.h"
#include "fixture.h"

#include <stdlib.h>

static const char *random_version(unsigned *seed)
{
    const char *version = str_format(test_arena(), "%d", rand_r(seed) % 3);
    for (int parts = rand_r(seed) % 3; parts > 0; parts--)
        version = str_format(test_arena(), "%s.%d", version, rand_r(seed) % 3 * 5);
    return version;
}

Test(version, a_search_brackets_just_those_that_start_with_it)
{
    unsigned seed = 1;
    for (int round = 0; round < 500; round++) {
        struct strlist versions = {0};
        for (int count = rand_r(&seed) % 12; count > 0; count--)
            strlist_push(test_arena(), &versions, random_version(&seed));
        versions_sort(test_arena(), &versions);
        const char *prefix = random_version(&seed);
        size_t first = VEC_SEARCH(&versions, prefix), past = VEC_SEARCH_PAST(&versions, prefix);
        for (size_t i = 0; i < versions.count; i++)
            cr_assert_eq(version_starts(versions.items[i], prefix), i >= first && i < past);
    }
}

Test(version, a_list_of_ranges_holds_what_one_of_them_does)
{
    const char *const ranges[] = {"2.7", "3.5..3.8", "..2", "3.10..", "3.x", "3.9..3.x"};
    const char *const versions[] = {"2.6", "2.7.18", "3.4", "3.8.20", "3.9", "3.10", "4.0"};
    for (size_t pair = 0; pair < COUNT_OF(ranges) * COUNT_OF(ranges); pair++) {
        const char *left = ranges[pair / COUNT_OF(ranges)],
                   *right = ranges[pair % COUNT_OF(ranges)];
        for (size_t i = 0; i < COUNT_OF(versions); i++)
            cr_assert_eq(ranges_hold(str_format(test_arena(), "%s %s", left, right), versions[i]),
                         range_holds(range_parse(test_arena(), left), versions[i]) ||
                             range_holds(range_parse(test_arena(), right), versions[i]),
                         "%s %s: %s", left, right, versions[i]);
    }
    cr_assert(ranges_hold(NULL, "3.9"));
}

Test(version, a_gcc_before_5_is_asked_for_with_its_minor)
{
    cr_assert_str_eq(gcc_series(test_arena(), "4.9.4"), "4.9");
    cr_assert_str_eq(gcc_series(test_arena(), "13.2.0"), "13");
}

Test(hash, a_checksum_changes_with_every_bit_and_with_the_length)
{
    unsigned char bytes[100] = {0};
    uint64_t whole = checksum(bytes, sizeof bytes);
    for (size_t bit = 0; bit < 8 * sizeof bytes; bit++) {
        bytes[bit / 8] = (unsigned char)(1U << bit % 8);
        cr_assert_neq(checksum(bytes, sizeof bytes), whole);
        bytes[bit / 8] = 0;
        cr_assert_neq(checksum(bytes, bit / 8), whole);
    }
}

/* Shims, extension caches and catalog/current.json are named by it. */
Test(hash, names_are_fnv_1a_in_every_release)
{
    cr_assert_str_eq(content_name(test_arena(), "foobar", 6), "85944171f73967e8");
}
