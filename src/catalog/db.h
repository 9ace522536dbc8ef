/* The catalog's database. Only this folder sees SQLite or writes SQL. */
#pragma once

#include "base/context.h"

struct catalog;

#define OVERLAY_DIR "repodata"
#define TABLE_FILES "[!.]*.tsv"

/* A compiled catalog. It must outlive what is opened from it. */
struct db_image {
    const char *bytes;
    size_t size;
};

struct catalog *catalog_open_image(struct arena *arena, struct db_image image);
/* Opens the core of a catalog, which has only the solver's tables and so opens twice as fast. The
 * first query for another table moves on to the whole. */
struct catalog *catalog_open_core(struct arena *arena, struct db_image core, struct db_image whole);
struct db_image catalog_cut_core(struct arena *arena, struct db_image whole);
void catalog_close(struct catalog *catalog);

/* Checks every table in `dir` against `schema` and gives the database's bytes. An error names the
 * file and line. */
MUST_CHECK struct error *catalog_compile(struct arena *arena, const char *schema, const char *dir,
                                         struct db_image *image);
/* Replaces `image` with one that also has the rows of the tables in `dir`. */
MUST_CHECK struct error *catalog_lay_over(struct arena *arena, const char *dir,
                                          struct db_image *image);

/* A query's answer. A cell is NULL where it is unknown and "-" where there is none. */
struct rows {
    VEC_OF(const char **);
    struct strlist columns;
};

/* Runs our own SQL, with `parameter` (which may be NULL) as ?1. The database is in memory and was
 * checked when it was compiled, so a failure is a bug and aborts. */
struct rows catalog_query(struct catalog *catalog, const char *sql, const char *parameter);
