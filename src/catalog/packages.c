/* The rows of packages.tsv, and what builds require of those packages. */
#include "catalog/row.h"

#include <limits.h>
#include <string.h>

static enum package_kind kind_named(const char *name)
{
    return str_eq(name, "framework")   ? KIND_FRAMEWORK
           : str_eq(name, "extension") ? KIND_EXTENSION
           : str_eq(name, "feature")   ? KIND_FEATURE
                                       : KIND_DEPENDENCY;
}

/* An empty cell has its default, and "-" is none. */
static const char *cell_or(const char *cell, const char *usual)
{
    return cell ? cell_value(cell) : usual;
}

static struct package_names read_package(struct arena *arena, const char *const *cell)
{
    enum {
        NAME,
        TITLE,
        KIND,
        ORDER,
        ALIASES,
        PIP,
        CPU,
        CONDA,
        POSTS,
        FOLDERS,
        READER,
        GLOBAL,
        OWN,
        LIMITS
    };
    const char *name = cell[NAME];
    const struct package *known = package_built_in(name);
    if (!known) {
        struct package *package = ARENA_NEW(arena, struct package);
        *package = (struct package){.name = name,
                                    .title = cell_value(cell[TITLE]) ? cell[TITLE] : name,
                                    .kind = kind_named(cell[KIND]),
                                    .order = cell_value(cell[ORDER]) ? version_part(cell[ORDER], 0)
                                                                     : LONG_MAX,
                                    .posts_differ = !str_eq(cell[POSTS], "no"),
                                    .folders = cell[FOLDERS] ? cell_value(cell[FOLDERS])
                                                             : str_replace(arena, name, "-", "_"),
                                    .reader = cell_or(cell[READER], "dist-info"),
                                    .global_entries = cell_value(cell[GLOBAL]),
                                    .entries = cell_value(cell[OWN])};
        known = package;
    }
    if (!package_is_public(known))
        return (struct package_names){.package = known};
    return (struct package_names){known,
                                  cell_value(cell[ALIASES]),
                                  cell_or(cell[PIP], name),
                                  cell_value(cell[CPU]),
                                  cell_or(cell[CONDA], name),
                                  cell_value(cell[LIMITS])};
}

static int compare_names(const void *left, const void *right, const void *context)
{
    (void)context;
    return package_compare(((const struct package_names *)left)->package,
                           ((const struct package_names *)right)->package);
}

const struct packages *catalog_packages(struct catalog *catalog)
{
    struct packages *all = &catalog->packages;
    if (all->count)
        return all;
    struct rows rows = catalog_query(catalog,
                                     "SELECT name, title, kind, \"order\", aliases, pip, pip_cpu, "
                                     "conda, posts_differ, folders, reader, global_entries, "
                                     "entries, name_limits FROM packages",
                                     NULL);
    RESERVE_FOR_ROWS(catalog->arena, all, &rows);
    FOR_EACH (cells, &rows)
        VEC_PUSH(catalog->arena, all, read_package(catalog->arena, *cells));
    VEC_SORT(catalog->arena, all, compare_names, NULL);
    FOR_EACH (names, all)
        map_put(catalog->arena, &all->by_name, names->package->name, (void *)names->package);
    return all;
}

const struct package *catalog_package(struct catalog *catalog, const char *name)
{
    return package_named(catalog_packages(catalog), name);
}

static const struct prerequisite *read_prerequisite(struct catalog *catalog, const char *text)
{
    struct arena *arena = catalog->arena;
    struct prerequisite *known = map_get(&catalog->prerequisites, text);
    if (known)
        return known;
    known = ARENA_NEW(arena, struct prerequisite);
    known->text = str_copy(arena, text);
    /* It was checked with its row, but own rows may since have changed the package's kind. */
    if (!specs_parse_either(arena, catalog_packages(catalog), text, &known->either))
        known->package = known->either.items[0].package;
    else
        known->either.count = 0;
    map_put(arena, &catalog->prerequisites, known->text, known);
    return known;
}

static void add_each(struct catalog *catalog, const char *cell, struct prerequisites *list)
{
    struct strlist words = str_split(catalog->arena, cell, " ");
    FOR_EACH (word, &words)
        VEC_PUSH(catalog->arena, list, read_prerequisite(catalog, *word));
}

const struct prerequisite *catalog_framework_in(struct catalog *catalog, const char *cell)
{
    for (const char *word = cell_value(cell); word; word = str_after(word, " ")) {
        const char *text = str_slice(catalog->arena, word, strcspn(word, " "));
        const struct prerequisite *needed = read_prerequisite(catalog, text);
        if (package_is_framework(needed->package))
            return needed;
    }
    return NULL;
}

static const struct rows *caps_of(struct catalog *catalog, const struct package *wheel)
{
    struct rows *rows = map_get(&catalog->caps, wheel->name);
    if (!rows) {
        map_put(catalog->arena, &catalog->caps, wheel->name,
                rows = ARENA_NEW(catalog->arena, struct rows));
        *rows = catalog_query_kept(catalog, &catalog->caps_query,
                                   "SELECT versions, requires FROM caps WHERE package = ?1",
                                   wheel->name, NULL);
    }
    return rows;
}

struct prerequisites catalog_caps(struct catalog *catalog, const struct build *build)
{
    struct prerequisites caps = {0};
    FOR_EACH (row, caps_of(catalog, build->package))
        if (ranges_hold((*row)[0], build->version))
            add_each(catalog, (*row)[1], &caps);
    return caps;
}

struct prerequisites catalog_prerequisites(struct catalog *catalog, const struct build *build)
{
    struct prerequisites *all = build->parsed;
    if (all->items)
        return *all;
    struct prerequisites caps = catalog_caps(catalog, build);
    /* Having items marks it as read, even with a count of none. */
    all->items = ARENA_NEW(catalog->arena, const struct prerequisite *);
    add_each(catalog, build->required, all);
    add_each(catalog, build->pins, all);
    FOR_EACH (cap, &caps)
        VEC_PUSH(catalog->arena, all, *cap);
    return *all;
}

struct prerequisites catalog_constraints(struct catalog *catalog, const struct build *build)
{
    struct prerequisites all = {0};
    add_each(catalog, build->constrains, &all);
    return all;
}

struct prerequisites catalog_limits(struct catalog *catalog, const struct build *build)
{
    struct prerequisites all = catalog_prerequisites(catalog, build);
    all.capacity = all.count;
    add_each(catalog, build->constrains, &all);
    return all;
}

bool prerequisite_allows(const struct prerequisite *needed, const char *version, const char *build)
{
    FOR_EACH (spec, &needed->either)
        if (spec_allows(spec, version) && (!build || spec_allows_build(spec, build)))
            return true;
    return false;
}

bool build_takes(struct catalog *catalog, const struct build *build, const struct package *package,
                 const char *version)
{
    struct prerequisites all = catalog_prerequisites(catalog, build);
    bool is_required = false;
    FOR_EACH (needed, &all) {
        if ((*needed)->package == package && !prerequisite_allows(*needed, version, NULL))
            return false;
        is_required = is_required || (*needed)->package == package;
    }
    return is_required;
}

const char *build_feature(struct arena *arena, const struct build *build, const char *feature)
{
    struct strlist words = str_split(arena, build->provides, " ");
    FOR_EACH (word, &words)
        if (str_starts(*word, feature) && (*word)[strlen(feature)] == '=')
            return *word + strlen(feature) + 1;
    return NULL;
}

struct package_list catalog_providers(struct catalog *catalog, const struct package *feature)
{
    struct package_list providers = {0};
    struct rows rows =
        catalog_query(catalog,
                      "SELECT DISTINCT package FROM builds INDEXED BY providers"
                      " WHERE provides <> '-' AND instr(' ' || provides, ' ' || ?1 || '=')",
                      feature->name);
    FOR_EACH (row, &rows)
        if (package_is_wheel(catalog_package(catalog, (*row)[0])))
            package_list_add(catalog->arena, &providers, catalog_package(catalog, (*row)[0]));
    return providers;
}

const struct package *catalog_framework_of(struct catalog *catalog, const struct package *wheel)
{
    /* A list that grows as it is walked, because rows may require each other in a circle. */
    struct package_list reached = {0};
    VEC_PUSH(catalog->arena, &reached, wheel);
    for (size_t i = 0; i < reached.count; i++) {
        if (package_is_framework(reached.items[i]))
            return reached.items[i];
        if (!package_is_extension(reached.items[i]))
            continue;
        size_t count = catalog_releases(catalog, reached.items[i])->count;
        const struct builds *newest =
            count ? catalog_builds_at(catalog, reached.items[i], count - 1) : &(struct builds){0};
        FOR_EACH (build, newest) {
            struct prerequisites needed = catalog_prerequisites(catalog, build);
            FOR_EACH (item, &needed)
                if (!package_list_has(&reached, (*item)->package))
                    VEC_PUSH(catalog->arena, &reached, (*item)->package);
        }
    }
    return NULL;
}
