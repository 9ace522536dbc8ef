#include "solve/pool.h"

#include "model/release.h"
#include "solve/candidates.h"

#include <string.h>

enum { NO_CHOICE = -1 };

struct pool *pool_open(struct arena *arena, struct catalog *catalog, const struct request *request)
{
    struct pool *pool = ARENA_NEW(arena, struct pool);
    *pool = (struct pool){arena, catalog, request, .sat = sat_new(arena)};
    const struct packages *packages = catalog_packages(catalog);
    pool->shelves.items = ARENA_ARRAY(arena, struct shelf, packages->count);
    FOR_EACH (names, packages) {
        struct shelf *shelf = &pool->shelves.items[pool->shelves.count++];
        shelf->package = names->package;
        shelf->choice = NO_CHOICE;
        shelf->absent = (struct option){.shelf = shelf, .has_needs = true};
        map_put(arena, &pool->shelves_by_name, names->package->name, shelf);
    }
    return pool;
}

void pool_close(struct pool **pool)
{
    sat_free((*pool)->sat);
}

struct shelf *pool_shelf(const struct pool *pool, const struct package *package)
{
    return map_get(&pool->shelves_by_name, package->name);
}

struct selection pool_compats(struct pool *pool, const struct request *request)
{
    struct selection copies = {0};
    if (!specs_name(&request->specs, PACKAGE_COMPAT))
        return copies;
    const struct options *all = pool_options(pool, pool_shelf(pool, PACKAGE_COMPAT));
    FOR_EACH (option, all) {
        const struct candidate *copy = &(*option)->candidate;
        if (specs_allow(&request->specs, PACKAGE_COMPAT, copy->version) &&
            (copy->installation || !request->installed_only))
            VEC_PUSH(pool->arena, &copies, copy);
    }
    return copies;
}

/* A newer copy rules out nothing that an older one allows. */
static const struct compat *newest_compat(struct pool *pool, const struct request *request)
{
    const struct compat *newest = NULL;
    struct selection copies = pool_compats(pool, request);
    FOR_EACH (copy, &copies) {
        const struct compat *compat = compat_of(pool->catalog, *copy);
        struct verdict verdict = {pool->arena, pool->catalog, .hosts = &request->hosts};
        if (check_candidate(&verdict, *copy) &&
            (!newest || version_compare(compat->driver, newest->driver) > 0))
            newest = compat;
    }
    return newest;
}

struct verdict pool_verdict(struct pool *pool, const struct request *request)
{
    struct verdict verdict = {pool->arena, pool->catalog, .hosts = &request->hosts};
    FOR_EACH (spec, &request->specs)
        verdict.has_wheels |= package_is_wheel(spec->package);
    verdict.compat = newest_compat(pool, request);
    return verdict;
}

static struct option *add_option(struct pool *pool, struct shelf *shelf, struct options *options,
                                 struct candidate candidate)
{
    struct option *option = ARENA_NEW(pool->arena, struct option);
    *option = (struct option){candidate, shelf, .rank = options->count};
    VEC_PUSH(pool->arena, options, option);
    return option;
}

const struct options *pool_options(struct pool *pool, struct shelf *shelf)
{
    if (!shelf->is_filled && package_is_public(shelf->package)) {
        struct candidates all =
            candidates_gather(pool->arena, pool->catalog, pool->request, shelf->package);
        FOR_EACH (candidate, &all)
            add_option(pool, shelf, &shelf->options, *candidate);
    }
    shelf->is_filled = true;
    return &shelf->options;
}

static const struct build *local_build(const struct pool *pool, const struct build *build)
{
    struct build *local = ARENA_NEW(pool->arena, struct build);
    *local = *build;
    local->dist = build->dist_local;
    local->bundled = local->pins = NULL;
    local->parsed = ARENA_NEW(pool->arena, struct prerequisites);
    /* It runs without NCCL, which only joins several GPUs. */
    if (!specs_name(&pool->request->specs, PACKAGE_NCCL))
        local->nccl = NULL;
    return local;
}

const struct options *pool_release(struct pool *pool, struct shelf *shelf, size_t release)
{
    if (!shelf->of_release)
        shelf->of_release = ARENA_ARRAY(pool->arena, struct options,
                                        catalog_releases(pool->catalog, shelf->package)->count);
    struct options *options = &shelf->of_release[release];
    if (options->count)
        return options;
    const struct builds *builds = catalog_builds_at(pool->catalog, shelf->package, release);
    for (size_t i = builds->count; i-- > 0;) {
        const struct build *build = &builds->items[i];
        add_option(pool, shelf, options, candidate_of_build(build));
        if (origin_of(build) > shelf->worst_origin)
            shelf->worst_origin = origin_of(build);
        if (build->dist_local && specs_ask_local(&pool->request->specs, shelf->package))
            add_option(pool, shelf, options, candidate_of_build(local_build(pool, build)))
                ->is_local = true;
    }
    const char *version = catalog_releases(pool->catalog, shelf->package)->items[release];
    bool is_pre = release_is_pre(version);
    FOR_EACH (option, options) {
        (*option)->release = release;
        (*option)->is_pre = is_pre;
        (*option)->is_post = shelf->package->posts_differ && strstr(version, ".post");
    }
    return options;
}

struct span span_narrow(struct span span, const struct strlist *releases, const struct spec *spec)
{
    FOR_EACH (clause, &spec->clauses) {
        enum relation relation = clause->relation;
        bool pins = relation == IS_PREFIX || relation == IS_EQUAL;
        if (pins || relation == IS_AT_LEAST || relation == IS_GREATER) {
            size_t low = VEC_SEARCH(releases, clause->version);
            span.low = low > span.low ? low : span.low;
        }
        if (pins || relation == IS_AT_MOST || relation == IS_LESS) {
            size_t high = VEC_SEARCH_PAST(releases, clause->version);
            span.high = high < span.high ? high : span.high;
        }
    }
    return span;
}

static void add_meeting(struct pool *pool, struct need *need, const struct options *options)
{
    FOR_EACH (option, options)
        if (candidate_meets(pool->arena, &(*option)->candidate, need->prerequisite))
            VEC_PUSH(pool->arena, &need->options, *option);
}

struct span pool_span(struct pool *pool, struct shelf *shelf, const struct prerequisite *needed)
{
    struct span *hull = map_get(&shelf->spans_by_text, needed->text);
    if (hull)
        return *hull;
    const struct strlist *releases = catalog_releases(pool->catalog, shelf->package);
    struct span all = {0, releases->count};
    map_put(pool->arena, &shelf->spans_by_text, needed->text,
            hull = ARENA_NEW(pool->arena, struct span));
    hull->low = releases->count;
    FOR_EACH (spec, &needed->either) {
        struct span own = spec->package == shelf->package ? span_narrow(all, releases, spec) : all;
        hull->low = own.low < hull->low ? own.low : hull->low;
        hull->high = own.high > hull->high ? own.high : hull->high;
    }
    return *hull;
}

/* Of the releases that `needed` allows, if that is about this wheel. */
static void add_wheels(struct pool *pool, struct need *need, const struct package *wheel,
                       const struct prerequisite *needed)
{
    const struct strlist *releases = catalog_releases(pool->catalog, wheel);
    struct span hull = pool_span(pool, pool_shelf(pool, wheel), needed);
    for (size_t release = hull.high; release-- > hull.low;)
        if (needed->package != wheel || prerequisite_allows(needed, releases->items[release], NULL))
            add_meeting(pool, need, pool_release(pool, pool_shelf(pool, wheel), release));
}

/* Every version of a dependency is taken to exist, and only those at the edges of what is required
 * can make a difference. */
static void add_edges(struct pool *pool, struct need *need, struct shelf *shelf)
{
    add_meeting(pool, need, &shelf->options);
    VEC_PUSH(pool->arena, &shelf->needs, need);
    FOR_EACH (spec, &need->prerequisite->either) {
        struct strlist edges = spec_edges(pool->arena, spec);
        FOR_EACH (edge, &edges) {
            bool is_new = spec_allows(spec, *edge);
            FOR_EACH (option, &need->options)
                is_new = is_new && !str_eq((*option)->candidate.version, *edge);
            if (!is_new)
                continue;
            struct option *option = add_option(
                pool, shelf, &shelf->options, (struct candidate){shelf->package, .version = *edge});
            FOR_EACH (other, &shelf->needs)
                add_meeting(pool, *other, &(struct options){&option, 1, 1});
        }
    }
}

/* `beside` is all that the same build requires. Only a framework that it allows can be the
 * provider, so the rows of the others are not read. */
static struct need *need_of_feature(struct pool *pool, const struct prerequisite *needed,
                                    const struct prerequisites *beside)
{
    const struct prerequisite *base = needed;
    FOR_EACH (other, beside)
        base = package_is_framework((*other)->package) ? *other : base;
    struct shelf *shelf = pool_shelf(pool, needed->package);
    const char *key = str_format(pool->arena, "%s %s", needed->text, base->text);
    struct need *need = map_get(&shelf->needs_by_text, key);
    if (need)
        return need;
    map_put(pool->arena, &shelf->needs_by_text, key, need = ARENA_NEW(pool->arena, struct need));
    need->prerequisite = needed;
    if (!shelf->providers.count)
        shelf->providers = catalog_providers(pool->catalog, needed->package);
    FOR_EACH (provider, &shelf->providers)
        add_wheels(pool, need, *provider, *provider == base->package ? base : needed);
    return need;
}

static struct need *need_of_prerequisite(struct pool *pool, const struct prerequisite *needed,
                                         const struct prerequisites *beside)
{
    if (!needed->package)
        return &pool->nothing;
    if (needed->package->kind == KIND_FEATURE)
        return need_of_feature(pool, needed, beside);
    struct shelf *shelf = pool_shelf(pool, needed->package);
    struct need *need = map_get(&shelf->needs_by_text, needed->text);
    if (need)
        return need;
    map_put(pool->arena, &shelf->needs_by_text, needed->text,
            need = ARENA_NEW(pool->arena, struct need));
    need->prerequisite = needed;
    need->shelf = shelf;
    if (needed->package->kind == KIND_DEPENDENCY)
        add_edges(pool, need, shelf);
    else if (package_is_wheel(needed->package))
        add_wheels(pool, need, needed->package, needed);
    else
        add_meeting(pool, need, pool_options(pool, shelf));
    return need;
}

/* `asked` is what build_asks_of gave. It starts with no letter, unlike a prerequisite's text. */
static struct need *need_of_version(struct pool *pool, const struct package *package,
                                    const char *asked)
{
    struct shelf *shelf = pool_shelf(pool, package);
    struct need *need = map_get(&shelf->needs_by_text, asked);
    if (need)
        return need;
    map_put(pool->arena, &shelf->needs_by_text, asked, need = ARENA_NEW(pool->arena, struct need));
    need->shelf = shelf;
    const struct options *all = pool_options(pool, shelf);
    FOR_EACH (option, all)
        if (version_serves(package, (*option)->candidate.version, asked))
            VEC_PUSH(pool->arena, &need->options, *option);
    return need;
}

static struct need *need_of_pair(struct pool *pool, const struct candidate *user,
                                 const struct package *package)
{
    struct need *need = ARENA_NEW(pool->arena, struct need);
    const struct verdict fresh = {pool->arena, pool->catalog, .hosts = &(struct hosts){0}};
    need->shelf = pool_shelf(pool, package);
    const struct options *all = pool_options(pool, pool_shelf(pool, package));
    const char *series = NULL;
    bool fits = false;
    FOR_EACH (option, all) {
        const struct candidate *used = &(*option)->candidate;
        struct verdict verdict = fresh;
        if (!user->build)
            fits = check_pair(&verdict, user, used);
        else if (!str_eq(series, used->release->series))
            fits = check_build_with_series(&verdict, user->build, series = used->release->series);
        if (fits)
            VEC_PUSH(pool->arena, &need->options, *option);
    }
    return need;
}

/* Most users ask the same of a package as many others. `asked` stands for that, and starts with
 * "|". */
static struct need *shared_need(struct pool *pool, const struct candidate *user,
                                const struct package *package, const char *asked)
{
    struct shelf *shelf = pool_shelf(pool, package);
    struct need *need = map_get(&shelf->needs_by_text, asked);
    if (!need)
        map_put(pool->arena, &shelf->needs_by_text, asked,
                need = need_of_pair(pool, user, package));
    return need;
}

static const char *compilers_asked(struct arena *arena, struct range gcc)
{
    return str_format(arena, "|%s|%s", gcc.low ? gcc.low : "", gcc.high ? gcc.high : "");
}

static void add_wheel_needs(struct pool *pool, struct option *wheel)
{
    static const struct package *const asked_of[] = {PACKAGE_CUDNN, PACKAGE_NCCL, PACKAGE_GCC,
                                                     PACKAGE_PYTHON};
    const struct build *build = wheel->candidate.build;
    struct prerequisites needed = catalog_prerequisites(pool->catalog, build);
    FOR_EACH (item, &needed)
        VEC_PUSH(pool->arena, &wheel->needs, need_of_prerequisite(pool, *item, &needed));
    for (size_t i = 0; i < COUNT_OF(asked_of); i++) {
        const char *asked = build_asks_of(build, asked_of[i]);
        if (asked)
            VEC_PUSH(pool->arena, &wheel->needs, need_of_version(pool, asked_of[i], asked));
    }
}

const struct needs *pool_needs(struct pool *pool, struct option *option)
{
    if (option->has_needs)
        return &option->needs;
    option->has_needs = true;
    const struct candidate *own = &option->candidate;
    if (own->build)
        VEC_PUSH(
            pool->arena, &option->needs,
            shared_need(pool, own, PACKAGE_CUDA, build_asks_of_toolkit(pool->arena, own->build)));
    if (own->package->kind == KIND_LIBRARY)
        VEC_PUSH(pool->arena, &option->needs,
                 shared_need(pool, own, PACKAGE_CUDA,
                             str_format(pool->arena, "|for %s", own->cuda ? own->cuda : "")));
    if (own->release)
        VEC_PUSH(
            pool->arena, &option->needs,
            shared_need(pool, own, PACKAGE_GCC, compilers_asked(pool->arena, own->release->gcc)));
    if (own->build)
        add_wheel_needs(pool, option);
    return &option->needs;
}

const struct need *pool_toolkits_of(const struct option *wheel)
{
    return wheel->needs.items[0];
}

int pool_choice(struct pool *pool, struct shelf *shelf)
{
    if (shelf->choice == NO_CHOICE)
        shelf->choice = sat_choice(pool->sat);
    return shelf->choice;
}

int pool_id(struct pool *pool, struct option *option)
{
    if (option->id)
        return option->id;
    option->id = sat_option(pool->sat, pool_choice(pool, option->shelf));
    const struct needs *needs = pool_needs(pool, option);
    FOR_EACH (need, needs) {
        if (!(*need)->id)
            (*need)->id = sat_need(pool->sat);
        sat_require(pool->sat, option->id, (*need)->id);
    }
    return option->id;
}
