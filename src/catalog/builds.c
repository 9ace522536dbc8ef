/* The builds of frameworks and extensions. Most commands need few of them, so the releases are
 * listed first, and the rows of each are read when it is asked for. */
#include "catalog/row.h"
#include "model/installation.h"
#include "model/release.h"

#include <string.h>

#define SELECT_BUILDS                                                                             \
    "SELECT cuda, toolkits, cudnn, nccl, bundled, loads, python, sm, sm_min, glibc_min, gcc_min," \
    " nvcc_options, unverified, version, build, arch, requires, pins, provides, rank, dist,"      \
    " dist_local, \"index\", index_kind, url, pip_options, compiles, build_requires,"             \
    " build_variables, constrains FROM builds WHERE package = ?1"

#define RANKS "default index side third-party fallback superseded"

struct wheel_rows {
    struct strlist releases;
    struct builds *of_release, all;
};

static void read_limits(struct reader *reader, struct build *build)
{
    build->cuda = next_text(reader);
    build->toolkits = next_range(reader);
    if (!build->toolkits.low && !build->toolkits.high)
        build->toolkits = (struct range){build->cuda, build->cuda};
    build->cudnn = next_text(reader);
    build->nccl = next_text(reader);
    build->bundled = next_text(reader);
    build->loads = next_text(reader);
    build->python = next_text(reader);
    next_targets(reader, &build->sm, &build->ptx);
    build->sm_min = next_sm(reader);
    build->glibc_min = next_text(reader);
    build->gcc_min = next_text(reader);
    build->nvcc_options = next_text(reader);
    build->unsure = next_unsure(reader);
    reader->column++;
}

/* An empty cell among these is no unknown fact. */
static const char *next_optional(struct reader *reader)
{
    return cell_value(reader->cells[reader->column++]);
}

/* `words` are in the order of an enum, whose first value stands for no word too. */
static unsigned place_among(const char *word, const char *words)
{
    unsigned place = 0;
    for (const char *at = word ? strstr(words, word) : NULL; at && at > words; at--)
        place += *at == ' ';
    return place;
}

static struct build read_build(struct reader *reader, const struct package *wheel)
{
    struct build build = {.package = wheel,
                          .parsed = ARENA_NEW(reader->arena, struct prerequisites)};
    read_limits(reader, &build);
    build.version = next_optional(reader);
    build.build = next_optional(reader);
    build.arch = next_optional(reader);
    build.required = next_optional(reader);
    build.pins = next_optional(reader);
    build.provides = next_optional(reader);
    build.rank = place_among(next_optional(reader), RANKS);
    build.dist = next_optional(reader);
    if (!build.dist)
        build.dist = str_format(reader->arena, "%s=={version}", wheel->name);
    build.dist_local = next_optional(reader);
    build.index = next_optional(reader);
    build.index_kind = place_among(next_optional(reader), "extra only links");
    build.url = next_optional(reader);
    build.pip_options = next_optional(reader);
    build.compiles = place_among(next_optional(reader), "- install use");
    build.build_requires = next_optional(reader);
    build.build_variables = next_optional(reader);
    build.constrains = next_optional(reader);
    return build;
}

static int compare_builds(const void *left, const void *right, const void *context)
{
    (void)context;
    const struct build *a = left, *b = right;
    int order = str_eq(a->version, b->version) ? 0 : release_compare(a->version, b->version);
    if (!order)
        order = !a->compiles - !b->compiles;
    if (!order)
        order = str_eq(a->arch, OWN_ARCH) - str_eq(b->arch, OWN_ARCH);
    if (!order)
        order = (int)b->rank - (int)a->rank;
    if (!order)
        order = version_compare(a->cuda ? a->cuda : "", b->cuda ? b->cuda : "");
    return order || !a->cudnn || !b->cudnn ? order : version_compare(a->cudnn, b->cudnn);
}

static struct builds read_builds(struct catalog *catalog, const struct package *wheel,
                                 const struct rows *rows)
{
    struct builds builds = {ARENA_ARRAY(catalog->arena, struct build, rows->count), 0, rows->count};
    FOR_EACH (cells, rows) {
        struct reader reader = read_row(catalog, rows, *cells);
        builds.items[builds.count++] = read_build(&reader, wheel);
    }
    VEC_SORT(catalog->arena, &builds, compare_builds, NULL);
    return builds;
}

static struct wheel_rows *rows_of(struct catalog *catalog, const struct package *wheel)
{
    struct arena *arena = catalog->arena;
    struct wheel_rows *known = map_get(&catalog->wheels, wheel->name);
    if (known)
        return known;
    map_put(arena, &catalog->wheels, wheel->name, known = ARENA_NEW(arena, struct wheel_rows));
    struct rows rows = catalog_query_kept(
        catalog, &catalog->releases_query,
        "SELECT DISTINCT version FROM builds INDEXED BY releases WHERE package = ?1", wheel->name,
        NULL);
    FOR_EACH (row, &rows)
        strlist_push(arena, &known->releases, (*row)[0]);
    VEC_SORT(arena, &known->releases, release_order, NULL);
    known->of_release = ARENA_ARRAY(arena, struct builds, rows.count);
    return known;
}

const struct strlist *catalog_releases(struct catalog *catalog, const struct package *wheel)
{
    return &rows_of(catalog, wheel)->releases;
}

const struct builds *catalog_builds_at(struct catalog *catalog, const struct package *wheel,
                                       size_t place)
{
    struct wheel_rows *known = rows_of(catalog, wheel);
    if (!known->of_release[place].count) {
        struct rows rows =
            catalog_query_kept(catalog, &catalog->builds_query, SELECT_BUILDS " AND version = ?2",
                               wheel->name, known->releases.items[place]);
        known->of_release[place] = read_builds(catalog, wheel, &rows);
    }
    return &known->of_release[place];
}

struct outlines catalog_outlines_at(struct catalog *catalog, const struct package *wheel,
                                    size_t place)
{
    struct outlines outlines = {0};
    struct rows rows =
        catalog_query_kept(catalog, &catalog->outlines_query,
                           "SELECT rank, requires FROM builds WHERE package = ?1 AND version = ?2",
                           wheel->name, catalog_releases(catalog, wheel)->items[place]);
    RESERVE_FOR_ROWS(catalog->arena, &outlines, &rows);
    FOR_EACH (row, &rows)
        VEC_PUSH(catalog->arena, &outlines,
                 (struct outline){place_among(cell_value((*row)[0]), RANKS),
                                  catalog_framework_in(catalog, (*row)[1])});
    return outlines;
}

const struct builds *catalog_builds_of(struct catalog *catalog, const struct package *wheel,
                                       const char *version)
{
    static const struct builds none;
    const struct strlist *releases = catalog_releases(catalog, wheel);
    const struct builds *plain = &none;
    for (size_t at = VEC_SEARCH(releases, version);
         at < releases->count && version_starts(releases->items[at], version); at++) {
        if (release_compare(releases->items[at], version) == 0)
            return catalog_builds_at(catalog, wheel, at);
        if (!wheel->posts_differ && version_valid(releases->items[at]) &&
            version_compare(releases->items[at], version) == 0)
            plain = catalog_builds_at(catalog, wheel, at);
    }
    return plain;
}

const struct builds *catalog_builds(struct catalog *catalog, const struct package *wheel)
{
    struct wheel_rows *known = rows_of(catalog, wheel);
    if (!known->all.count) {
        struct rows rows = catalog_query(catalog, SELECT_BUILDS, wheel->name);
        known->all = read_builds(catalog, wheel, &rows);
    }
    return &known->all;
}

const struct build *catalog_build(struct catalog *catalog, const struct package *wheel,
                                  const char *version, const char *name)
{
    const struct build *found = NULL;
    FOR_EACH (build, catalog_builds_of(catalog, wheel, version))
        found = str_eq(build->build, name) ? build : found;
    return found;
}

const char *catalog_option_lacked(struct catalog *catalog, const struct build *build,
                                  const char *series)
{
    /* The options suit the nvcc that made the build, and so every later one. */
    if (!build->nvcc_options || (build->cuda && version_compare(series, build->cuda) >= 0))
        return NULL;
    const struct nvcc_options *all = catalog_nvcc_options(catalog);
    if (!catalog->nvcc_options_by_name.count)
        FOR_EACH (option, all)
            map_put(catalog->arena, &catalog->nvcc_options_by_name, option->name, option);
    const struct nvcc_option *newest = NULL;
    struct strlist passed = str_split(catalog->arena, build->nvcc_options, " ");
    FOR_EACH (name, &passed) {
        const struct nvcc_option *option = map_get(&catalog->nvcc_options_by_name, *name);
        if (option && !version_between(series, option->since, NULL) &&
            (!newest || version_compare(option->since, newest->since) > 0))
            newest = option;
    }
    return newest ? newest->name : NULL;
}
