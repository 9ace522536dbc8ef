#include "catalog/db.h"
#include "catalog/internal.h"
#include "catalog/schema.h"

#include <string.h>

/* With one thread and pages that are read in place, SQLite needs no locks and no cache up front. */
static void configure_sqlite(void)
{
    static bool configured;
    if (!configured) {
        sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
        sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
    }
    configured = true;
}

static struct catalog *open_empty(struct arena *arena)
{
    struct catalog *catalog = ARENA_NEW(arena, struct catalog);
    catalog->arena = arena;
    configure_sqlite();
    if (sqlite3_open_v2(":memory:", &catalog->db, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK)
        out_of_memory();
    return catalog;
}

void catalog_close(struct catalog *catalog)
{
    if (!catalog)
        return;
    sqlite3_finalize(catalog->releases_query.statement);
    sqlite3_finalize(catalog->builds_query.statement);
    sqlite3_finalize(catalog->outlines_query.statement);
    sqlite3_finalize(catalog->caps_query.statement);
    sqlite3_close(catalog->db);
}

static void load_image(struct catalog *catalog, struct db_image image, bool writable)
{
    size_t size = image.size;
    unsigned char *bytes = writable ? sqlite3_malloc64(size) : (unsigned char *)image.bytes;
    unsigned flags = writable ? SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE
                              : SQLITE_DESERIALIZE_READONLY;
    if (bytes && writable)
        memcpy(bytes, image.bytes, size);
    if (!bytes || sqlite3_deserialize(catalog->db, "main", bytes, (sqlite3_int64)size,
                                      (sqlite3_int64)size, flags) != SQLITE_OK)
        out_of_memory();
    /* Lets SQLite read pages where they lie, instead of copying each. */
    if (!writable)
        sqlite3_exec(catalog->db, "PRAGMA mmap_size = 268435456", NULL, NULL, NULL);
}

static struct db_image save_image(struct catalog *catalog)
{
    sqlite3_int64 size = 0;
    schema_set_aside(catalog);
    catalog_query(catalog, "VACUUM", NULL);
    unsigned char *bytes = sqlite3_serialize(catalog->db, "main", &size, 0);
    if (!bytes)
        out_of_memory();
    struct db_image image = {str_slice(catalog->arena, (const char *)bytes, (size_t)size),
                             (size_t)size};
    sqlite3_free(bytes);
    return image;
}

struct catalog *catalog_open_image(struct arena *arena, struct db_image image)
{
    struct catalog *catalog = open_empty(arena);
    load_image(catalog, image, false);
    return catalog;
}

struct error *catalog_lay_over(struct arena *arena, const char *dir, struct strlist *notices,
                               struct db_image *image)
{
    struct catalog *catalog = open_empty(arena);
    load_image(catalog, *image, true);
    schema_restore(catalog);
    struct error *error =
        catalog_load_tables(catalog, &(struct tables){dir, TABLES_OWN, .notices = notices});
    if (!error)
        *image = save_image(catalog);
    catalog_close(catalog);
    return error;
}

struct error *catalog_compile(struct arena *arena, const char *schema, const struct tables *from,
                              struct db_image *image)
{
    struct catalog *catalog = open_empty(arena);
    struct error *error =
        sqlite3_exec(catalog->db, schema, NULL, NULL, NULL) == SQLITE_OK
            ? catalog_load_tables(catalog, from)
            : error_new(arena, ERROR_INPUT, "bad schema: %s", sqlite3_errmsg(catalog->db));
    if (!error)
        *image = save_image(catalog);
    catalog_close(catalog);
    return error;
}
