/* Turns the rules into requirements between options, and the order of preference into the order
 * of choices. */
#include "solve/shortlist.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/set.h"
#include "solve/rules.h"

#include <stdint.h>

/* A preference, as a choice among levels from best to worst. An option that costs some level
 * requires that level or a worse one. */
struct scale {
    struct option_ids levels;
};

struct encoding {
    const struct problem *problem;
    struct arena *arena;
    struct sat *sat;
    const struct usable_toolkits usable;
    const struct fits *fits; /* For each package. */
    struct scale place, caveats[CAVEAT_COUNT], distance;
    int choices[PACKAGE_COUNT];
};

static struct scale add_scale(struct encoding *encoding, int levels)
{
    struct scale scale = {0};
    int choice = sat_choice(encoding->sat, true);
    for (int level = 0; level < levels; level++)
        VEC_PUSH(encoding->arena, &scale.levels, sat_option(encoding->sat, choice, NULL));
    return scale;
}

static void charge(struct encoding *encoding, int option, const struct scale *scale, int level)
{
    if (level)
        sat_require(encoding->sat, option,
                    &(struct option_ids){scale->levels.items + level,
                                         scale->levels.count - (size_t)level, 0});
}

static void charge_caveats(struct encoding *encoding, int option, unsigned caveats)
{
    for (enum caveat caveat = 0; caveat < CAVEAT_COUNT; caveat++)
        charge(encoding, option, &encoding->caveats[caveat], (int)(caveats >> caveat & 1));
}

static void encode_toolkits(struct encoding *encoding)
{
    FOR_EACH (usable, &encoding->usable) {
        if (!usable->reached)
            continue;
        usable->option =
            sat_option(encoding->sat, encoding->choices[PACKAGE_CUDA], usable->toolkit);
        charge(encoding, usable->option, &encoding->place, usable->place);
        charge_caveats(encoding, usable->option, usable->caveats);
    }
}

static void encode_fits(struct encoding *encoding, enum package framework, int release_choice)
{
    const struct fits *fits = &encoding->fits[framework];
    struct option_ids of_release = {0};
    FOR_EACH (fit, fits) {
        fit->option = sat_option(encoding->sat, encoding->choices[framework], fit->build);
        struct option_ids toolkits = {0};
        FOR_EACH (index, &fit->toolkits)
            if (encoding->usable.items[*index].reached)
                VEC_PUSH(encoding->arena, &toolkits, encoding->usable.items[*index].option);
        sat_require(encoding->sat, fit->option, &toolkits);
        charge_caveats(encoding, fit->option, fit->caveats);
        charge(encoding, fit->option, &encoding->distance, fit->distance);
        VEC_PUSH(encoding->arena, &of_release, fit->option);
        if (fit + 1 == fits->items + fits->count ||
            !problem_same_release(encoding->problem, fit->build, fit[1].build)) {
            sat_require(encoding->sat, sat_option(encoding->sat, release_choice, NULL),
                        &of_release);
            of_release = (struct option_ids){0};
        }
    }
}

struct component_option {
    const struct component *component;
    int id;
};

struct component_options {
    VEC_OF(struct component_option);
};

/* For the candidates that suit the host and some toolkit. Of those alike, only the first can win.
 */
static struct component_options
add_component_options(struct encoding *encoding, const struct components *candidates, int choice)
{
    struct component_options options = {0};
    struct set seen = {0};
    FOR_EACH (component, candidates) {
        struct verdict alone = {.problem = encoding->problem};
        if (!check_component(&alone, component))
            continue;
        /* A copy on disk beats a download, even if less is known of it. */
        unsigned caveats = component->installation ? 0 : alone.caveats;
        if (!set_add(encoding->arena, &seen,
                     content_hash(component_traits(component), &caveats, sizeof caveats)))
            continue;
        struct option_ids toolkits = {0};
        FOR_EACH (usable, &encoding->usable) {
            struct verdict paired = alone;
            if (usable->reached &&
                check_component_with_toolkit(&paired, component, usable->toolkit))
                VEC_PUSH(encoding->arena, &toolkits, usable->option);
        }
        if (!toolkits.count)
            continue;
        int option = sat_option(encoding->sat, choice, component);
        sat_require(encoding->sat, option, &toolkits);
        charge_caveats(encoding, option, caveats);
        VEC_PUSH(encoding->arena, &options, (struct component_option){component, option});
    }
    return options;
}

static const struct option_ids *options_meeting(struct arena *arena,
                                                const struct component_options *options,
                                                const char *limit, struct map *by_limit)
{
    struct option_ids *accepted = map_get(by_limit, limit);
    if (accepted)
        return accepted;
    map_put(arena, by_limit, limit, accepted = ARENA_NEW(arena, struct option_ids));
    FOR_EACH (option, options)
        if (component_meets(option->component, limit))
            VEC_PUSH(arena, accepted, option->id);
    return accepted;
}

static void encode_component(struct encoding *encoding, enum package package)
{
    const struct problem *problem = encoding->problem;
    int choice = encoding->choices[package] = sat_choice(encoding->sat, true);
    bool needed = problem->wants[package] || package == PACKAGE_GCC;
    if (!needed)
        sat_option(encoding->sat, choice, NULL);
    for (enum package framework = 0; framework < PACKAGE_CUDA; framework++)
        FOR_EACH (fit, &encoding->fits[framework])
            needed = needed || build_asks_of(fit->build, package);
    if (!needed)
        return;
    struct components candidates = problem_components(problem, package);
    struct component_options options = add_component_options(encoding, &candidates, choice);
    struct map by_limit = {0};
    for (enum package framework = 0; framework < PACKAGE_CUDA; framework++) {
        FOR_EACH (fit, &encoding->fits[framework]) {
            const char *limit = build_asks_of(fit->build, package);
            if (!limit)
                continue;
            struct verdict verdict = {.problem = problem};
            check_limit_of_build(&verdict, fit->build, package);
            sat_require(encoding->sat, fit->option,
                        options_meeting(encoding->arena, &options, limit, &by_limit));
            charge_caveats(encoding, fit->option, verdict.caveats);
        }
    }
}

static bool solve_encoded(struct encoding *encoding, bool allow_caveats,
                          struct selection *selection)
{
    struct sat *sat = encoding->sat = sat_new(encoding->arena);
    int releases[PACKAGE_CUDA] = {0};
    for (enum package package = 0; package < PACKAGE_CUDA; package++)
        if (encoding->fits[package].count)
            releases[package] = sat_choice(sat, false);
    encoding->place = add_scale(encoding, PLACE_LEVELS);
    for (enum caveat caveat = 0; caveat < CAVEAT_COUNT; caveat++)
        encoding->caveats[caveat] = add_scale(encoding, allow_caveats ? 2 : 1);
    encoding->distance = add_scale(encoding, DISTANCE_LEVELS);
    for (enum package package = 0; package <= PACKAGE_CUDA; package++)
        if (package == PACKAGE_CUDA || encoding->fits[package].count)
            encoding->choices[package] = sat_choice(sat, package == PACKAGE_CUDA);

    encode_toolkits(encoding);
    for (enum package package = 0; package < PACKAGE_CUDA; package++)
        encode_fits(encoding, package, releases[package]);
    for (enum package package = PACKAGE_CUDNN; package < PACKAGE_COUNT; package++)
        encode_component(encoding, package);
    if (!sat_solve(sat))
        return false;

    *selection = (struct selection){.toolkit = sat_chosen(sat, encoding->choices[PACKAGE_CUDA])};
    for (enum package package = 0; package < PACKAGE_COUNT; package++) {
        if (package > PACKAGE_CUDA)
            selection->components[package] = sat_chosen(sat, encoding->choices[package]);
        else if (encoding->fits[package].count)
            selection->builds[package] = sat_chosen(sat, encoding->choices[package]);
    }
    return true;
}

bool shortlist_solve(const struct shortlist *shortlist, bool allow_caveats,
                     struct selection *selection)
{
    struct encoding encoding = {.problem = shortlist->problem,
                                .arena = shortlist->problem->arena,
                                .usable = shortlist->usable,
                                .fits = shortlist->fits};
    return solve_encoded(&encoding, allow_caveats, selection);
}
