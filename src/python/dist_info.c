#include "python/dist_info.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "model/installation.h"
#include "python/address.h"
#include "python/marker.h"
#include "python/naming.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { HEADERS_LIMIT_BYTES = 256 * 1024, DEEPEST_PACKAGE = 8 };

static const struct package any_dependency = {.name = "", .kind = KIND_DEPENDENCY};

struct records dists_in(struct arena *arena, const struct strlist *site_dirs)
{
    struct records all = {0};
    struct map first_site = {0};
    FOR_EACH (site, site_dirs) {
        struct records records = records_of_pip(arena, *site);
        FOR_EACH (record, &records) {
            if (!map_get(&first_site, record->name))
                map_put(arena, &first_site, record->name, (void *)site);
            if (map_get(&first_site, record->name) == site)
                VEC_PUSH(arena, &all, *record);
        }
    }
    return all;
}

static const char *with_version(struct arena *arena, const struct record *dist, const char *sign)
{
    return str_format(arena, "%s%s%s%s%s", dist->name, sign, dist->version, dist->tag ? "+" : "",
                      dist->tag ? dist->tag : "");
}

const char *dist_title(struct arena *arena, const struct record *dist)
{
    return str_printable(arena, with_version(arena, dist, " "));
}

/* "torch==2.4.1+cpu" */
static const char *dist_pin(struct arena *arena, const struct record *dist)
{
    return with_version(arena, dist, "==");
}

static const char *read_part(struct arena *arena, const struct record *dist, const char *name,
                             size_t limit)
{
    return dist->path ? file_head(arena, path_join(arena, dist->path, name), limit) : NULL;
}

static bool marker_holds(struct arena *arena, struct catalog *catalog, const char *marker,
                         const char *python)
{
    const struct series_list *all = catalog_series(catalog, PACKAGE_PYTHON);
    const struct series *own = catalog_series_of(catalog, PACKAGE_PYTHON, python);
    python_set pythons = (python_set)1 << (own ? (size_t)(own - all->items) : all->count - 1);
    const char *arch = str_slice(arena, MULTIARCH, strcspn(MULTIARCH, "-"));
    return !marker_narrow(arena, catalog, marker, arch, NULL, &pythons) && pythons;
}

/* Reads "numpy[extra] (<2,>=1.23)". False for an address, or clauses that mean nothing to us. */
static bool parse_need(struct arena *arena, struct catalog *catalog, const char *text,
                       struct dist_need *need)
{
    size_t length = strcspn(text, " [(<>=!~@");
    const char *rest = strchr(text, ']') ? strchr(text, ']') + 1 : text + length;
    struct strlist pieces = str_split(arena, rest, " \t()");
    const char *clauses_text = strlist_join(arena, &pieces, "");
    struct distribution known;
    *need =
        (struct dist_need){.name = distribution_normalize(arena, str_slice(arena, text, length))};
    need->text = str_format(arena, "%s%s", need->name, clauses_text);
    need->spec.package =
        distribution_lookup(arena, catalog, need->name, &known) ? known.package : &any_dependency;
    struct strlist clauses = str_split(arena, str_lower(arena, clauses_text), ",");
    FOR_EACH (clause, &clauses)
        if (spec_add_clause(arena, *clause, &need->spec))
            return false;
    return isalnum((unsigned char)*text);
}

struct dist_needs dist_needs(struct arena *arena, struct catalog *catalog,
                             const struct record *dist, const char *python)
{
    struct dist_needs needs = {0};
    struct arena scratch = {0};
    const char *line = read_part(&scratch, dist, "METADATA", HEADERS_LIMIT_BYTES);
    /* An empty line ends the headers, and the description may quote anything. */
    for (; line && !strchr("\r\n", *line); line = str_after(line, "\n")) {
        if (!str_starts(line, "Requires-Dist:"))
            continue;
        const char *value = str_slice(&scratch, line, strcspn(line, "\r\n"));
        value = str_trim(&scratch, str_after(value, ":"));
        const char *marker = str_after(value, ";");
        struct dist_need need;
        if ((!marker || marker_holds(&scratch, catalog, marker, python)) &&
            parse_need(arena, catalog, str_slice(arena, value, strcspn(value, ";")), &need))
            VEC_PUSH(arena, &needs, need);
    }
    arena_free(&scratch);
    return needs;
}

bool need_allows(struct arena *arena, const struct spec *spec, const char *installed)
{
    return spec_allows(spec, installed) || spec_allows(spec, version_prefix(arena, installed));
}

struct dist_files dist_files(struct arena *arena, const struct record *dist, const char *patterns)
{
    struct dist_files files = {0};
    struct arena scratch = {0};
    struct strlist lines =
        str_split(&scratch, read_part(&scratch, dist, "RECORD", FILE_LIMIT_BYTES), "\r\n");
    const char *site = dist->path ? path_parent(arena, dist->path) : NULL;
    FOR_EACH (line, &lines) {
        /* Only a path with a comma or a quote in it is quoted, and no library has one. */
        const char *name = str_slice(&scratch, *line, strcspn(*line, ","));
        if (*name == '"' || !str_matches_any(patterns, path_name(name)))
            continue;
        struct strlist cells = str_fields(arena, *line, ',');
        if (cells.count == 3)
            VEC_PUSH(arena, &files,
                     (struct dist_file){path_absolute(arena, path_join(arena, site, name)),
                                        cells.items[1], strtoll(cells.items[2], NULL, 10)});
    }
    arena_free(&scratch);
    return files;
}

static bool installed_file(const struct record *dist, const char *path)
{
    struct arena scratch = {0};
    const char *site = path_parent(&scratch, dist->path);
    /* A library that was found through "$ORIGIN/.." has its real path. */
    if (!path_within(path, site))
        site = path_real(&scratch, site);
    const char *text = site && path_within(path, site) && path[strlen(site)]
                           ? read_part(&scratch, dist, "RECORD", FILE_LIMIT_BYTES)
                           : NULL;
    const char *start = text ? str_format(&scratch, "\n%s,", path + strlen(site) + 1) : NULL;
    bool listed = text && (str_starts(text, start + 1) || strstr(text, start));
    arena_free(&scratch);
    return listed;
}

const struct record *dist_edited_at(struct arena *arena, const struct records *dists,
                                    const char *path)
{
    /* An environment often lies in the folder of the project that is installed in it. */
    if (strstr(path, "/site-packages/"))
        return NULL;
    FOR_EACH (dist, dists) {
        struct dist_origin origin = dist_origin(arena, dist);
        if (origin.editable && origin.folder && path_within(path, origin.folder))
            return dist;
    }
    return NULL;
}

const struct record *dist_above(struct arena *arena, const char *path)
{
    const char *dir = path = path_absolute(arena, path);
    for (int depth = 0; depth < DEEPEST_PACKAGE && !str_eq(dir, "/"); depth++) {
        dir = path_parent(arena, dir);
        struct records dists = records_of_pip(arena, dir);
        FOR_EACH (dist, &dists)
            if (installed_file(dist, path))
                return dist;
    }
    return NULL;
}

/* Indexes refuse a wheel that is tagged for plain Linux, and makers' own sites give theirs
 * a +tag. */
static bool was_compiled_here(struct arena *arena, const struct record *dist)
{
    return !dist->tag && str_after(read_part(arena, dist, "WHEEL", HEADERS_LIMIT_BYTES), "-linux_");
}

struct dist_origin dist_origin(struct arena *arena, const struct record *dist)
{
    const char *text = read_part(arena, dist, "direct_url.json", HEADERS_LIMIT_BYTES);
    const json_t *direct = text ? json_loads(text, 0, NULL) : NULL;
    const char *url = json_get_text(direct, "url");
    if (!url || !isalpha((unsigned char)*url))
        return (struct dist_origin){was_compiled_here(arena, dist) ? FROM_INDEX_SOURCE : FROM_INDEX,
                                    .requirement = dist_pin(arena, dist)};
    const json_t *vcs = json_object_get(direct, "vcs_info"),
                 *dir = json_object_get(direct, "dir_info");
    const char *local = str_starts(url, "file:///") ? path_of_address(arena, url) : NULL,
               *below = json_get_text(direct, "subdirectory");
    const char *system = json_get_text(vcs, "vcs"), *commit = json_get_text(vcs, "commit_id");
    struct dist_origin origin = {str_ends(url, ".whl") ? FROM_WHEEL : FROM_SOURCE, .url = url,
                                 .editable = json_is_true(json_object_get(dir, "editable"))};
    if (local && !path_exists(local))
        return origin;
    if (dir && local) {
        origin.requirement = origin.folder = below ? path_join(arena, local, below) : local;
        return origin;
    }
    if (system && commit)
        url = str_format(arena, "%s+%s@%s", system, url, commit);
    origin.requirement = str_format(arena, "%s @ %s%s%s", dist->name, url,
                                    below ? "#subdirectory=" : "", below ? below : "");
    return origin;
}
