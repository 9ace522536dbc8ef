/* Chooses between the built-in catalog and an update. An update is kept as text, and is compiled
 * with this program's own schema, so no other release's database is ever queried. */
#include "base/embedded.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/path.h"
#include "catalog/downloads.h"
#include "catalog/downloads_update.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { UPDATE_FORMAT = 1, HEADER_BYTES = 16 };

#define POINTER_FILE "catalog/current.json"
#define IMAGE_CACHE "cache/catalog"

struct image {
    const char *bytes;
    size_t size;
};

static struct image built_in(void)
{
    const struct embedded_file *file = embedded_find("catalog.db");
    return (struct image){file->start, (size_t)(file->end - file->start)};
}

static const char *image_name(struct arena *arena, struct image image)
{
    return content_name(arena, image.bytes, image.size);
}

/* With nothing laid over it, opening cannot fail. */
static struct catalog *open_plain(struct arena *arena, struct image image)
{
    struct catalog *catalog = NULL;
    error_ignore(catalog_open_image(arena, image.bytes, image.size, "", &catalog));
    return catalog;
}

static const char *image_serial(struct arena *arena, struct image image)
{
    struct catalog *catalog = open_plain(arena, image);
    const char *serial = catalog_serial(catalog);
    catalog_close(catalog);
    return serial;
}

static struct strlist ask_built_in(struct arena *arena, const char *sql)
{
    struct catalog *catalog = open_plain(arena, built_in());
    struct rows rows = catalog_query(catalog, sql, NULL);
    catalog_close(catalog);
    struct strlist answers = {0};
    FOR_EACH (row, &rows)
        strlist_push(arena, &answers, (*row)[0]);
    return answers;
}

struct strlist catalog_table_files(struct arena *arena)
{
    return ask_built_in(arena, "SELECT name || '.tsv' FROM sqlite_schema WHERE type = 'table'");
}

/* The compiler takes an empty table, but here that is a copy which was cut short. */
static struct error *check_tables_filled(struct arena *arena, struct image image)
{
    struct catalog *catalog = open_plain(arena, image);
    struct rows tables =
        catalog_query(catalog, "SELECT name FROM sqlite_schema WHERE type = 'table'", NULL);
    struct error *error = NULL;
    FOR_EACH (table, &tables) {
        const char *sql = str_format(arena, "SELECT 1 FROM %s LIMIT 1", (*table)[0]);
        if (!catalog_query(catalog, sql, NULL).count)
            error = error_new(arena, ERROR_INPUT, "%s.tsv has no rows", (*table)[0]);
    }
    if (!error && !catalog_serial(catalog))
        error = error_new(arena, ERROR_INPUT, "edition.tsv must have exactly one row");
    catalog_close(catalog);
    return error;
}

static struct error *compile_tables(struct arena *arena, const char *dir, struct image *image)
{
    struct strlist schema =
        ask_built_in(arena, "SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY rowid");
    struct buf compiled;
    TRY(catalog_compile(arena, strlist_join(arena, &schema, ";\n"), dir, &compiled));
    *image = (struct image){compiled.data, compiled.length};
    return check_tables_filled(arena, *image);
}

/* Empty if there is no update, or if it does not fit this program or is not the newer one. */
static struct image compile_update(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    json_t *pointer;
    struct image image;
    if (json_read_stored(arena, context_home(ctx, POINTER_FILE), UPDATE_FORMAT, &pointer))
        return (struct image){0};
    const char *tables = json_get_text(pointer, "tables");
    if (!tables ||
        compile_tables(arena, path_join(arena, context_home(ctx, "catalog"), tables), &image))
        return (struct image){0};
    int order = version_compare(image_serial(arena, image), image_serial(arena, built_in()));
    /* On a tie, an update outranks only the built-in catalog that it was chosen over. */
    bool wins = order ? order > 0
                      : str_eq(json_get_text(pointer, "replaces"), image_name(arena, built_in()));
    return wins ? image : (struct image){0};
}

static const char *cache_header(struct arena *arena, size_t image_size)
{
    return str_format(arena, "%0*zx", HEADER_BYTES, image_size);
}

/* Mapped until we exit, because copying or hashing it would double the time of a command. */
static bool map_cache(struct arena *arena, const char *path, struct image *image)
{
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0 || status.st_size < HEADER_BYTES)
        return false;
    const char *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED)
        return false;
    *image = (struct image){bytes + HEADER_BYTES, (size_t)status.st_size - HEADER_BYTES};
    return memcmp(bytes, cache_header(arena, image->size), HEADER_BYTES) == 0;
}

/* The cache holds the image's size and then the image, under a name that changes with the update
 * and with the program. */
static struct image find_update(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    const char *pointer = path_fingerprint(arena, context_home(ctx, POINTER_FILE));
    if (str_eq(pointer, "-"))
        return (struct image){0};
    const char *key = str_format(arena, "%s %s", pointer, path_fingerprint(arena, ctx->program));
    const char *cache =
        path_join(arena, context_home(ctx, IMAGE_CACHE), content_name(arena, key, strlen(key)));
    struct image image;
    if (map_cache(arena, cache, &image))
        return image;
    image = compile_update(ctx);
    struct buf kept = {.arena = arena};
    buf_add(&kept, cache_header(arena, image.size));
    if (image.size)
        buf_add_bytes(&kept, image.bytes, image.size);
    error_ignore(file_replace(arena, cache, kept.data, kept.length));
    return image;
}

static struct image image_in_effect(const struct context *ctx)
{
    struct image update = find_update(ctx);
    return update.size ? update : built_in();
}

static struct error *open_with_overlay(const struct context *ctx, struct image image,
                                       struct catalog **catalog)
{
    return catalog_open_image(ctx->arena, image.bytes, image.size, context_home(ctx, "repodata"),
                              catalog);
}

struct error *catalog_open(const struct context *ctx, struct catalog **catalog)
{
    struct image image = image_in_effect(ctx);
    if (image.bytes != built_in().bytes || path_is_dir(context_home(ctx, "repodata")))
        return open_with_overlay(ctx, image, catalog);
    const struct embedded_file *core = embedded_find("catalog-core.db");
    *catalog = catalog_open_core(
        ctx->arena,
        &(struct buf){.data = (char *)core->start, .length = (size_t)(core->end - core->start)},
        &(struct buf){.data = (char *)image.bytes, .length = image.size});
    return NULL;
}

static struct error *check_overlay(const struct context *ctx, struct image image)
{
    struct catalog *catalog;
    struct error *error = open_with_overlay(ctx, image, &catalog);
    catalog_close(catalog);
    return error ? error_wrap(ctx->arena, error, "your own tables do not fit it") : NULL;
}

static struct error *publish(const struct context *ctx, const char *staged, const char *name)
{
    struct arena *arena = ctx->arena;
    const char *dir = context_home(ctx, "catalog"), *tables = path_join(arena, dir, name);
    /* Tables of this name are not in effect, so they were damaged or half removed. */
    TRY(tree_remove(arena, tables));
    TRY(dir_publish(arena, staged, tables));
    TRY(json_write_file(arena, context_home(ctx, POINTER_FILE),
                        json_pack("{sissss}", "format", UPDATE_FORMAT, "tables", name, "replaces",
                                  image_name(arena, built_in()))));
    struct strlist folders = dir_names(arena, dir, "tables-*");
    FOR_EACH (folder, &folders)
        if (!str_eq(*folder, name))
            error_ignore(tree_remove(arena, path_join(arena, dir, *folder)));
    error_ignore(tree_remove(arena, context_home(ctx, IMAGE_CACHE)));
    find_update(ctx);
    return NULL;
}

struct error *catalog_swap_in(const struct context *ctx, const char *staged,
                              struct catalog_swap *swap)
{
    struct arena *arena = ctx->arena;
    struct image offered, current = image_in_effect(ctx);
    TRY(compile_tables(arena, staged, &offered));
    const char *name = image_name(arena, offered);
    *swap = (struct catalog_swap){image_serial(arena, current), image_serial(arena, offered),
                                  !str_eq(name, image_name(arena, current))};
    if (version_compare(swap->serial, swap->previous) < 0)
        return error_new(arena, ERROR_REFUSED, "its serial %s is older than the %s in use",
                         swap->serial, swap->previous);
    if (!swap->changed)
        return NULL;
    TRY(check_overlay(ctx, offered));
    return publish(ctx, staged, str_format(arena, "tables-%s", name));
}
