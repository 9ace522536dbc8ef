/* Offers libsolv only the candidates that can win, the likeliest first. */
#include "solve/search.h"

#include "base/hash.h"
#include "base/set.h"
#include "solve/rules.h"
#include "solve/shortlist.h"

#include <stdint.h>

static void add_fits_of(struct shortlist *list, const struct build *build)
{
    struct verdict alone = {.problem = list->problem}, paired = alone;
    long major = version_part(build->cuda, 0);
    const char *series = NULL;
    int distance = 0;
    struct fits *fits = &list->fits[build->package];
    size_t first = fits->count;
    for (size_t i = 0; i < list->usable.count; i++) {
        const struct toolkit *toolkit = list->usable.items[i].toolkit;
        if (!list->usable.items[i].reached || list->usable.items[i].major != major)
            continue;
        if (!series && !check_build(&alone, build))
            return;
        /* The rules between the two look only at the toolkit's minor. */
        if (!str_eq(series, toolkit->release->series)) {
            series = toolkit->release->series;
            paired = alone;
            check_build_with_toolkit(&paired, build, toolkit);
            distance = minor_distance(build, toolkit);
            distance = distance < DISTANCE_LEVELS ? distance : DISTANCE_LEVELS - 1;
        }
        if (paired.refused)
            continue;
        size_t at = first;
        while (at < fits->count &&
               (fits->items[at].distance != distance || fits->items[at].caveats != paired.caveats))
            at++;
        if (at == fits->count)
            VEC_PUSH(list->problem->arena, fits,
                     (struct fit){.build = build, .caveats = paired.caveats, .distance = distance});
        VEC_PUSH(list->problem->arena, &fits->items[at].toolkits, (int)i);
    }
}

/* Takes the framework's best `releases` that suit the host. Returns whether that left any out. */
static bool find_fits(struct shortlist *list, enum package framework, size_t releases)
{
    const struct fits *fits = &list->fits[framework];
    const struct build *last = NULL;
    struct set seen = {0};
    FOR_EACH (candidate, &list->problem->builds[framework]) {
        const struct build *build = *candidate;
        /* A build can never win against a better one that obeys the same rules. */
        if (!set_add(list->problem->arena, &seen, build->limits))
            continue;
        bool is_new = !last || !problem_same_release(list->problem, last, build);
        if (is_new && !releases)
            return true;
        size_t before = fits->count;
        add_fits_of(list, build);
        if (is_new && fits->count > before) {
            last = build;
            releases--;
        }
    }
    return false;
}

/* Keeps only the toolkits that some fit of the framework can use. */
static void narrow_toolkits(struct shortlist *list, enum package framework)
{
    FOR_EACH (usable, &list->usable)
        usable->reached = false;
    FOR_EACH (fit, &list->fits[framework])
        FOR_EACH (index, &fit->toolkits)
            list->usable.items[*index].reached = true;
}

/* A runtime that pip put beside a framework is on disk, but is rarely the toolkit that is meant. */
static int place_level(const struct toolkit *toolkit)
{
    if (!toolkit->installation)
        return 2;
    return toolkit->installation->layout == LAYOUT_WHEELS && !toolkit->installation->nvcc;
}

/* Of candidates that have the same traits and cost the same, only the first can win. */
static bool is_first_alike(struct arena *arena, struct set *seen, uint64_t traits, unsigned caveats,
                           int place)
{
    const unsigned costs[] = {caveats, (unsigned)place};
    return set_add(arena, seen, content_hash(traits, costs, sizeof costs));
}

/* Takes up to `limit` toolkits that suit the host. Returns whether that left any out. */
static bool find_toolkits(struct shortlist *list, size_t limit)
{
    struct set seen = {0};
    FOR_EACH (toolkit, &list->problem->toolkits) {
        struct verdict verdict = {.problem = list->problem};
        if (list->usable.count == limit)
            return true;
        if (check_toolkit(&verdict, toolkit) &&
            is_first_alike(list->problem->arena, &seen, toolkit_traits(list->problem, toolkit),
                           verdict.caveats, place_level(toolkit)))
            VEC_PUSH(list->problem->arena, &list->usable,
                     (struct usable_toolkit){toolkit, verdict.caveats, place_level(toolkit),
                                             version_part(toolkit->version, 0), true, -1});
    }
    return false;
}

enum round_outcome { ROUND_SOLVED, ROUND_FAILED, ROUND_CUT_SHORT };

/* Takes `first` releases of the framework that is decided first, and `others` of the rest. */
static enum round_outcome search_round(struct shortlist list, size_t first, size_t others,
                                       enum goal goal, struct selection *selection)
{
    bool cut_short = false;
    FOR_EACH (usable, &list.usable)
        usable->reached = true;
    for (enum package package = 0; package < PACKAGE_CUDA; package++) {
        if (!package_is_framework(package) || !list.problem->wants[package])
            continue;
        cut_short |= find_fits(&list, package, first);
        if (!list.fits[package].count)
            return cut_short ? ROUND_CUT_SHORT : ROUND_FAILED;
        narrow_toolkits(&list, package);
        first = others;
    }
    if (shortlist_solve(&list, goal != GOAL_BEST_WITHOUT_CAVEATS, selection))
        return ROUND_SOLVED;
    return cut_short ? ROUND_CUT_SHORT : ROUND_FAILED;
}

bool search(const struct problem *problem, enum goal goal, struct selection *selection)
{
    struct shortlist start = {.problem = problem};
    for (enum package package = 0; package < PACKAGE_CUDA; package++)
        if (package_is_framework(package) && problem->wants[package] &&
            !problem->builds[package].count)
            return false;
    if (!check_hosts(&(struct verdict){.problem = problem}))
        return false;
    /* Any one toolkit is proof enough. */
    if (goal == GOAL_ANY && !problem->has_framework && find_toolkits(&start, 1) &&
        search_round(start, 1, 1, goal, selection) == ROUND_SOLVED)
        return true;
    start.usable.count = 0;
    find_toolkits(&start, SIZE_MAX);
    /* The newest releases nearly always serve, so the rest are loaded only when they do not. A
     * stack found early is still the best of all: only releases that could not beat it were left
     * out. */
    enum { WIDENING = 8 };
    enum round_outcome outcome = start.usable.count ? ROUND_CUT_SHORT : ROUND_FAILED;
    for (size_t first = 1; outcome == ROUND_CUT_SHORT; first *= WIDENING)
        outcome = search_round(start, first, first == 1 ? 1 : SIZE_MAX, goal, selection);
    return outcome == ROUND_SOLVED;
}

bool request_is_solvable(struct catalog *catalog, const struct request *request)
{
    struct arena scratch = {0};
    struct selection unused;
    bool solvable = search(problem_load(&scratch, catalog, request), GOAL_ANY, &unused);
    arena_free(&scratch);
    return solvable;
}
