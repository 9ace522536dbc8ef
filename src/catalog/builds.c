/* The builds of the frameworks. */
#include "base/hash.h"
#include "catalog/row.h"

#include <string.h>

static struct build read_build(struct reader *reader, enum package framework)
{
    struct build build = {.package = framework, .version = next_text(reader)};
    build.build = next_text(reader);
    build.cuda = next_text(reader);
    build.toolkits = next_range(reader);
    if (!build.toolkits.low && !build.toolkits.high)
        build.toolkits = (struct range){build.cuda, build.cuda};
    build.cudnn = next_text(reader);
    build.nccl = next_text(reader);
    build.bundled = next_text(reader);
    build.loads = next_text(reader);
    build.python = next_text(reader);
    next_targets(reader, &build.sm, &build.ptx);
    build.sm_min = next_sm(reader);
    build.glibc_min = next_text(reader);
    build.gcc_min = next_text(reader);
    build.nvcc_options = next_text(reader);
    build.cxx11_abi = next_text(reader);
    const char *rank = next_text(reader);
    build.rank = str_eq(rank, "default") ? RANK_DEFAULT
                 : str_eq(rank, "side")  ? RANK_SIDE
                                         : RANK_INDEX;
    build.pip = next_text(reader);
    build.pip_local = next_text(reader);
    build.unsure = next_unsure(reader);
    return build;
}

static int compare_builds(const void *left, const void *right, const void *context)
{
    (void)context;
    const struct build *a = left, *b = right;
    int order = version_compare(a->version, b->version);
    if (!order)
        order = (int)b->rank - (int)a->rank;
    if (!order)
        order = version_compare(a->cuda, b->cuda);
    return order || !a->cudnn || !b->cudnn ? order : version_compare(a->cudnn, b->cudnn);
}

static uint64_t hash_limits(const struct build *build)
{
    const char *const texts[] = {build->cuda,
                                 build->toolkits.low,
                                 build->toolkits.high,
                                 build->cudnn,
                                 build->nccl,
                                 build->bundled,
                                 build->loads,
                                 build->python,
                                 build->glibc_min,
                                 build->gcc_min,
                                 build->nvcc_options,
                                 build->unsure,
                                 build->pip_local ? "local" : NULL};
    uint64_t hash = content_hash(0, &build->sm_min, sizeof build->sm_min);
    hash = content_hash(hash, build->sm.items, build->sm.count * sizeof(int));
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        hash = content_hash(hash, texts[i] ? texts[i] : "", texts[i] ? strlen(texts[i]) + 1 : 1);
    return content_hash(hash, build->ptx.items, build->ptx.count * sizeof(int));
}

/* The builds of one release, as places in a list. */
struct release_rows {
    VEC_OF(size_t);
};

static void add_patches(struct arena *arena, const struct rows *patches, struct builds *all)
{
    struct map releases = {0};
    for (size_t i = 0; patches->count && i < all->count; i++) {
        struct release_rows *rows = map_get(&releases, all->items[i].version);
        if (!rows)
            map_put(arena, &releases, all->items[i].version,
                    rows = ARENA_NEW(arena, struct release_rows));
        VEC_PUSH(arena, rows, i);
    }
    FOR_EACH (patch, patches) {
        const char *version = (*patch)[0], *python = cell_value((*patch)[2]);
        const struct release_rows *same = map_get(&releases, (*patch)[1]);
        if (!same || map_get(&releases, version))
            continue;
        FOR_EACH (index, same) {
            struct build copy = all->items[*index];
            copy.version = version;
            copy.python = python ? python : copy.python;
            VEC_PUSH(arena, all, copy);
        }
    }
}

/* Reads at least the builds whose version matches a pattern of digits, dots and a star. */
static struct builds read_builds(struct catalog *catalog, enum package framework,
                                 const char *pattern)
{
    struct arena *arena = catalog->arena;
    const char *matching = str_format(arena, "framework = ?1 AND version GLOB '%s'", pattern);
    struct rows patches = catalog_query(
        catalog,
        str_format(arena, "SELECT version, same_as, python FROM patches WHERE %s", matching),
        package_name(framework));
    struct buf sql = {.arena = arena};
    buf_format(
        &sql,
        "SELECT version, build, cuda, toolkits, cudnn, nccl, bundled, loads, python, sm, sm_min,"
        " glibc_min, gcc_min, nvcc_options, cxx11_abi, rank, pip, pip_local, unverified FROM "
        "builds WHERE %s",
        matching);
    if (patches.count && !str_eq(pattern, "*"))
        buf_format(&sql, " OR framework = ?1 AND version IN (SELECT same_as FROM patches WHERE %s)",
                   matching);
    struct rows rows = catalog_query(catalog, sql.data, package_name(framework));
    struct builds all = {ARENA_ARRAY(arena, struct build, rows.count), 0, rows.count};
    FOR_EACH (cells, &rows) {
        struct reader reader = read_row(catalog, &rows, *cells);
        VEC_PUSH(arena, &all, read_build(&reader, framework));
    }
    add_patches(arena, &patches, &all);
    VEC_SORT(arena, &all, compare_builds, NULL);
    FOR_EACH (build, &all) {
        build->limits = hash_limits(build);
        if (build != all.items)
            build->release = build[-1].release + !str_eq(build->version, build[-1].version);
    }
    return all;
}

const struct builds *catalog_builds(struct catalog *catalog, enum package framework)
{
    if (!catalog->builds[framework].count)
        catalog->builds[framework] = read_builds(catalog, framework, "*");
    return &catalog->builds[framework];
}

const struct builds *catalog_builds_near(struct catalog *catalog, enum package framework,
                                         const char *version)
{
    struct nearby_builds *near = &catalog->near[framework];
    /* Asking about a second release is the sign of a search through them all. */
    if (!version || catalog->builds[framework].count ||
        (near->prefix && !version_starts(version, near->prefix)) || version_length(version) < 2)
        return catalog_builds(catalog, framework);
    if (!near->prefix) {
        near->prefix = str_format(catalog->arena, "%ld.%ld", version_part(version, 0),
                                  version_part(version, 1));
        near->builds =
            read_builds(catalog, framework, str_format(catalog->arena, "%s*", near->prefix));
    }
    return &near->builds;
}

const struct build *catalog_build(struct catalog *catalog, enum package framework,
                                  const char *version, const char *name)
{
    FOR_EACH (build, catalog_builds_near(catalog, framework, version))
        if (str_eq(build->build, name) && version_compare(build->version, version) == 0)
            return build;
    return NULL;
}

const char *catalog_option_lacked(struct catalog *catalog, const struct build *build,
                                  const char *series)
{
    /* The options suit the nvcc that made the build, and so every later one. */
    if (version_compare(series, build->cuda) >= 0)
        return NULL;
    const struct nvcc_option *newest = NULL;
    FOR_EACH (option, catalog_nvcc_options(catalog))
        if (!version_between(series, option->since, NULL) &&
            str_has_word(build->nvcc_options, option->name) &&
            (!newest || version_compare(option->since, newest->since) > 0))
            newest = option;
    return newest ? newest->name : NULL;
}
