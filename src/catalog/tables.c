/* Reads .tsv tables into the database, and rejects a bad row by file and line. */
#include "base/file.h"
#include "base/path.h"
#include "catalog/db.h"
#include "catalog/internal.h"

#include <stdlib.h>
#include <string.h>

enum { TABLE_FORMAT = 1, MOST_LINES = 200000 };

struct table {
    const char *name;
    bool overlay;
    struct strlist columns, types, keys, required; /* From the schema. */
    struct strlist header;                         /* From the file. */
};

static struct table describe_table(struct catalog *catalog, const char *name, bool overlay)
{
    struct arena *arena = catalog->arena;
    struct table table = {.name = name, .overlay = overlay};
    struct rows columns = catalog_query(
        catalog, "SELECT name, type, pk, \"notnull\" FROM pragma_table_info(?1)", name);
    FOR_EACH (column, &columns) {
        strlist_push(arena, &table.columns, (*column)[0]);
        strlist_push(arena, &table.types, (*column)[1]);
        if (!str_eq((*column)[2], "0"))
            strlist_push(arena, &table.keys, (*column)[0]);
        if (!str_eq((*column)[3], "0"))
            strlist_push(arena, &table.required, (*column)[0]);
    }
    return table;
}

static const char *cell_of(const struct strlist *names, const struct strlist *cells,
                           const char *name)
{
    for (size_t i = 0; i < names->count && i < cells->count; i++)
        if (str_eq(names->items[i], name))
            return cells->items[i];
    return NULL;
}

static const char *read_header(struct arena *arena, struct table *table,
                               const struct strlist *cells)
{
    FOR_EACH (cell, cells) {
        const char *name = str_lower(arena, *cell);
        if (!strlist_has(&table->columns, name))
            return str_format(arena, "unknown column '%s'; the tab-separated columns are %s",
                              str_printable(arena, name),
                              strlist_join(arena, &table->columns, ", "));
        if (!strlist_add_new(arena, &table->header, name))
            return str_format(arena, "the column %s comes twice", name);
    }
    const struct strlist *needed = table->overlay ? &table->keys : &table->columns;
    FOR_EACH (name, needed)
        if (!strlist_has(&table->header, *name))
            return str_format(arena, "the column %s is missing", *name);
    return NULL;
}

static const char *check_row(struct catalog *catalog, const struct table *table,
                             const struct strlist *cells)
{
    struct arena *arena = catalog->arena;
    if (cells->count != table->header.count)
        return str_format(arena, "%zu cells, but the header has %zu", cells->count,
                          table->header.count);
    const char *framework = cell_of(&table->header, cells, "framework");
    for (size_t i = 0; i < cells->count; i++) {
        const char *name = table->header.items[i], *problem = NULL;
        struct cell cell = {.type = cell_of(&table->columns, &table->types, name),
                            .text = cells->items[i],
                            .framework = framework ? framework : package_name(PACKAGE_TORCH),
                            .columns = &table->columns,
                            .overlay = table->overlay};
        if (*cell.text && !str_eq(cell.text, "-"))
            problem = cell_problem(catalog, &cell);
        else if (strlist_has(&table->required, name))
            problem = "it needs a value";
        if (problem)
            return str_format(arena, "bad %s '%s': %s", name, str_printable(arena, cell.text),
                              problem);
    }
    return NULL;
}

static bool run_with_cells(struct catalog *catalog, const char *sql, const struct strlist *cells)
{
    AUTO_FINALIZE sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(catalog->db, sql, -1, &statement, NULL) != SQLITE_OK)
        abort();
    for (size_t i = 0; i < cells->count; i++)
        if (*cells->items[i])
            sqlite3_bind_text(statement, (int)i + 1, cells->items[i], -1, SQLITE_STATIC);
    return sqlite3_step(statement) == SQLITE_DONE;
}

/* Column names reach the SQL only after read_header has found them in the schema. */
static const char *store_row(struct catalog *catalog, const struct table *table,
                             const struct strlist *cells)
{
    struct arena *arena = catalog->arena;
    struct strlist slots = {0}, settings = {0}, key = {0};
    for (size_t i = 0; i < table->header.count; i++) {
        const char *setting = str_format(arena, "%s = ?%zu", table->header.items[i], i + 1);
        strlist_push(arena, &slots, "?");
        strlist_push(arena, &settings, setting);
        if (strlist_has(&table->keys, table->header.items[i]))
            strlist_push(arena, &key, setting);
    }
    bool stored = true;
    if (table->overlay)
        stored = run_with_cells(catalog,
                                str_format(arena, "UPDATE %s SET %s WHERE %s", table->name,
                                           strlist_join(arena, &settings, ", "),
                                           strlist_join(arena, &key, " AND ")),
                                cells);
    if (stored && (!table->overlay || !sqlite3_changes(catalog->db)))
        stored = run_with_cells(catalog,
                                str_format(arena, "INSERT INTO %s (%s) VALUES (%s)", table->name,
                                           strlist_join(arena, &table->header, ", "),
                                           strlist_join(arena, &slots, ", ")),
                                cells);
    if (stored)
        return NULL;
    const char *subject = str_after(sqlite3_errmsg(catalog->db), ": ");
    switch (sqlite3_extended_errcode(catalog->db)) {
    case SQLITE_CONSTRAINT_PRIMARYKEY:
        return str_format(arena, "an earlier row has the same %s",
                          strlist_prose(arena, &table->keys, "and"));
    case SQLITE_CONSTRAINT_FOREIGNKEY:
        return "it refers to a row that another table lacks";
    case SQLITE_CONSTRAINT_NOTNULL:
        return str_format(arena, "a new row needs the column %s", str_after(subject, "."));
    case SQLITE_CONSTRAINT_CHECK:
        return str_format(arena, "it breaks the rule %s", subject);
    default:
        return str_copy(arena, sqlite3_errmsg(catalog->db));
    }
}

static const char *load_line(struct catalog *catalog, struct table *table, const char *line)
{
    struct arena *arena = catalog->arena;
    const char *content = str_trim(arena, line);
    if (str_starts(content, "# format:") &&
        strtol(str_after(content, ":"), NULL, 10) != TABLE_FORMAT)
        return str_format(arena, "this cudaenv reads tables of format %d", TABLE_FORMAT);
    if (!*content || *content == '#')
        return NULL;
    struct strlist cells = str_fields(arena, line, '\t');
    FOR_EACH (cell, &cells) {
        char *text = str_trim(arena, *cell);
        /* Spreadsheets quote cells. */
        bool quoted = strlen(text) > 1 && *text == '"' && str_ends(text, "\"");
        *cell = quoted
                    ? str_replace(arena, str_slice(arena, text + 1, strlen(text) - 2), "\"\"", "\"")
                    : text;
    }
    while (cells.count > table->header.count && !*cells.items[cells.count - 1])
        cells.count--;
    if (!table->header.count)
        return read_header(arena, table, &cells);
    const char *problem = check_row(catalog, table, &cells);
    return problem ? problem : store_row(catalog, table, &cells);
}

static struct error *load_table(struct catalog *catalog, const char *path, struct table table)
{
    const char *text;
    TRY(file_read_text(catalog->arena, path, &text));
    if (str_count(text, "\n") > MOST_LINES)
        return error_new(catalog->arena, ERROR_INPUT, "%s has more than the limit of %d lines",
                         path, MOST_LINES);
    struct strlist lines = str_fields(catalog->arena, text, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const char *problem = load_line(catalog, &table, lines.items[i]);
        if (problem)
            return error_new(catalog->arena, ERROR_INPUT, "%s:%zu: %s", path, i + 1, problem);
    }
    return NULL;
}

struct error *catalog_load_tables(struct catalog *catalog, const char *dir, bool overlay)
{
    struct arena *arena = catalog->arena;
    struct strlist files, known = {0};
    if (!dir_list(arena, dir, TABLE_FILES, &files))
        return error_as_input(error_errno(arena, "cannot list the tables in %s", dir));
    struct rows tables = catalog_query(
        catalog, "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid", NULL);
    FOR_EACH (table, &tables)
        strlist_push(arena, &known, str_format(arena, "%s.tsv", (*table)[0]));
    FOR_EACH (file, &files)
        if (!strlist_has(&known, *file))
            return error_hint(arena,
                              error_new(arena, ERROR_INPUT, "%s is not a table of the catalog",
                                        path_join(arena, dir, *file)),
                              "the tables are %s", strlist_prose(arena, &known, "and"));
    catalog_query(catalog, "PRAGMA foreign_keys = ON", NULL);
    catalog_query(catalog, "BEGIN", NULL);
    for (size_t i = 0; i < tables.count; i++)
        if (!overlay || strlist_has(&files, known.items[i]))
            TRY(load_table(catalog, path_join(arena, dir, known.items[i]),
                           describe_table(catalog, tables.items[i][0], overlay)));
    catalog_query(catalog, "COMMIT", NULL);
    return NULL;
}
