#include "solve/reach.h"

#include <stdint.h>

static const struct span everything = {0, SIZE_MAX}, nothing = {SIZE_MAX, 0};

/* The releases of a framework that the builds of one release of an extension are for. */
struct footing {
    bool is_known;
    struct shelf *framework; /* NULL if none requires one. */
    struct span spans[ORIGIN_FALLBACK + 1];
};

static struct span span_around(struct span a, struct span b)
{
    return (struct span){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

void reach_start(struct question *question)
{
    question->limits_framework = question->reach_is_cut = false;
    FOR_EACH (shelf, &question->pool->shelves) {
        struct part *part = question_part(question, shelf);
        part->reach = part->is_named ? part->span : everything;
    }
    FOR_EACH (spec, &question->request->specs)
        question->limits_framework |= spec->clauses.count && package_is_framework(spec->package);
}

/* A need has its options newest first. */
static struct span releases_with(const struct option *wheel, const struct shelf *framework)
{
    if (wheel->shelf == framework)
        return (struct span){wheel->release, wheel->release + 1};
    FOR_EACH (need, &wheel->needs) {
        const struct options *options = &(*need)->options;
        if ((*need)->shelf == framework && options->count)
            return (struct span){options->items[options->count - 1]->release,
                                 options->items[0]->release + 1};
    }
    return everything;
}

void reach_narrow(struct question *question, const struct shelf *shelf)
{
    const struct part *part = question_part(question, shelf);
    for (const struct shelf *framework = question->pool->shelves.items;
         package_is_wheel(framework->package); framework++) {
        if (!package_is_framework(framework->package) || !framework->of_release)
            continue;
        struct span *reach = &question_part(question, framework)->reach, hull = nothing;
        FOR_EACH (wheel, &part->offered)
            hull = span_around(hull, releases_with(*wheel, framework));
        if (hull.low <= reach->low && hull.high >= reach->high)
            continue;
        *reach = (struct span){hull.low > reach->low ? hull.low : reach->low,
                               hull.high < reach->high ? hull.high : reach->high};
        question->limits_framework = true;
        question->reach_is_cut |= part->walk == WALK_CUT;
    }
}

static bool reaches(struct question *question, const struct shelf *shelf, struct span span)
{
    struct span reach = question_part(question, shelf)->reach;
    if (span.low < reach.high && reach.low < span.high)
        return true;
    question->awaits_partners |= question->reach_is_cut;
    return false;
}

bool reach_allows_build(struct question *question, const struct build *build)
{
    struct prerequisites all = catalog_prerequisites(question->pool->catalog, build);
    FOR_EACH (needed, &all) {
        struct shelf *shelf = package_is_wheel((*needed)->package)
                                  ? pool_shelf(question->pool, (*needed)->package)
                                  : NULL;
        if (shelf && question_part(question, shelf)->reach.high != SIZE_MAX &&
            !reaches(question, shelf, pool_span(question->pool, shelf, *needed)))
            return false;
    }
    return true;
}

static struct footing read_footing(struct pool *pool, struct shelf *shelf, size_t release)
{
    struct footing footing = {.is_known = true, .spans = {nothing, nothing, nothing}};
    struct outlines builds = catalog_outlines_at(pool->catalog, shelf->package, release);
    FOR_EACH (build, &builds) {
        enum origin origin = origin_of_rank(build->rank);
        const struct prerequisite *needed = build->framework;
        if (needed && !footing.framework)
            footing.framework = pool_shelf(pool, needed->package);
        footing.spans[origin] =
            needed && needed->package == footing.framework->package
                ? span_around(footing.spans[origin], pool_span(pool, footing.framework, needed))
                : everything;
        shelf->worst_origin = origin > shelf->worst_origin ? origin : shelf->worst_origin;
    }
    return footing;
}

bool reach_allows_release(struct question *question, struct shelf *shelf, size_t release,
                          enum origin origin)
{
    struct pool *pool = question->pool;
    if (!question->limits_framework || !package_is_extension(shelf->package))
        return true;
    if (!shelf->footings)
        shelf->footings = ARENA_ARRAY(pool->arena, struct footing,
                                      catalog_releases(pool->catalog, shelf->package)->count);
    struct footing *footing = &shelf->footings[release];
    if (!footing->is_known)
        *footing = read_footing(pool, shelf, release);
    struct span span = footing->spans[origin];
    return span.low < span.high &&
           (!footing->framework || reaches(question, footing->framework, span));
}
