#include "catalog/db.h"
#include "catalog/internal.h"

#include <stdlib.h>
#include <string.h>

void statement_finalize(sqlite3_stmt **statement)
{
    sqlite3_finalize(*statement);
}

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
    if (catalog)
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

struct error *catalog_lay_over(struct arena *arena, const char *dir, struct db_image *image)
{
    struct catalog *catalog = open_empty(arena);
    load_image(catalog, *image, true);
    struct error *error = catalog_load_tables(catalog, dir, true);
    if (!error)
        *image = save_image(catalog);
    catalog_close(catalog);
    return error;
}

struct catalog *catalog_open_core(struct arena *arena, struct db_image core, struct db_image whole)
{
    struct catalog *catalog = catalog_open_image(arena, core);
    catalog->whole = whole;
    return catalog;
}

struct db_image catalog_cut_core(struct arena *arena, struct db_image whole)
{
    static const char core[] = "cuda cudnn nccl sonames nvcc_options gcc python breaks "
                               "architectures gpus builds patches companions";
    struct catalog *catalog = open_empty(arena);
    load_image(catalog, whole, true);
    struct rows tables =
        catalog_query(catalog, "SELECT name FROM sqlite_schema WHERE type = 'table'", NULL);
    FOR_EACH (table, &tables)
        if (!str_has_word(core, (*table)[0]))
            catalog_query(catalog, str_format(arena, "DROP TABLE %s", (*table)[0]), NULL);
    struct db_image image = save_image(catalog);
    catalog_close(catalog);
    return image;
}

struct error *catalog_compile(struct arena *arena, const char *schema, const char *dir,
                              struct db_image *image)
{
    struct catalog *catalog = open_empty(arena);
    struct error *error =
        sqlite3_exec(catalog->db, schema, NULL, NULL, NULL) == SQLITE_OK
            ? catalog_load_tables(catalog, dir, false)
            : error_new(arena, ERROR_INPUT, "bad schema: %s", sqlite3_errmsg(catalog->db));
    if (!error)
        *image = save_image(catalog);
    catalog_close(catalog);
    return error;
}

static _Noreturn void give_up(const struct catalog *catalog)
{
    if (sqlite3_errcode(catalog->db) == SQLITE_NOMEM)
        out_of_memory();
    abort();
}

struct rows catalog_query(struct catalog *catalog, const char *sql, const char *parameter)
{
    struct arena *arena = catalog->arena;
    AUTO_FINALIZE sqlite3_stmt *query = NULL;
    while (sqlite3_prepare_v2(catalog->db, sql, -1, &query, NULL) != SQLITE_OK) {
        if (!catalog->whole.bytes)
            give_up(catalog);
        sqlite3_close(catalog->db);
        catalog->db = open_empty(arena)->db;
        load_image(catalog, catalog->whole, false);
        catalog->whole.bytes = NULL;
    }
    if (parameter)
        sqlite3_bind_text(query, 1, parameter, -1, SQLITE_STATIC);
    struct rows rows = {0};
    int width = sqlite3_column_count(query), step;
    for (int i = 0; i < width; i++)
        strlist_push(arena, &rows.columns, str_copy(arena, sqlite3_column_name(query, i)));
    while ((step = sqlite3_step(query)) == SQLITE_ROW) {
        const char **cells = ARENA_ARRAY(arena, const char *, (size_t)width);
        for (int i = 0; i < width; i++) {
            const char *text = (const char *)sqlite3_column_text(query, i);
            /* Neighbouring rows mostly repeat each other. */
            const char *above = rows.count ? rows.items[rows.count - 1][i] : NULL;
            cells[i] = !text || str_eq(text, above) ? (text ? above : NULL) : str_copy(arena, text);
        }
        VEC_PUSH(arena, &rows, cells);
    }
    if (step != SQLITE_DONE)
        give_up(catalog);
    return rows;
}
