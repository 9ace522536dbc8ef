/* Shared by the files of this folder. */
#pragma once

#include "base/map.h"
#include "catalog/catalog.h"
#include "catalog/folder.h"
#include "catalog/rows.h"
#include "model/compat.h"

#include <sqlite3.h>

/* A query that is asked often, and so is prepared once. */
struct kept_query {
    sqlite3_stmt *statement;
    struct strlist columns;
};

struct catalog {
    struct arena *arena;
    sqlite3 *db;
    struct kept_query releases_query, builds_query, outlines_query, caps_query;
    struct strlist notices;
    /* Each is read when first asked for. */
    struct cuda_releases cuda;
    const char *first_mixing; /* The first of them with minor-version compatibility. */
    struct library_builds cudnn, nccl;
    struct compats compats;
    struct packages packages;
    struct map wheels;        /* By name: what has been read of its builds. */
    struct map prerequisites; /* By their text. */
    struct map caps;          /* By the name of their wheel. */
    struct sonames sonames;
    struct known_breaks breaks;
    struct architectures architectures;
    struct series_list gcc, python;
    struct nvcc_options nvcc_options;
    struct map nvcc_options_by_name;
};

void statement_finalize(sqlite3_stmt **statement);
#define AUTO_FINALIZE __attribute__((cleanup(statement_finalize)))

/* catalog_query, with a second parameter. `sql` is always the same for one `kept`. */
struct rows catalog_query_kept(struct catalog *catalog, struct kept_query *kept, const char *sql,
                               const char *first, const char *second);

/* What a `requires` cell asks of a framework, or NULL. */
const struct prerequisite *catalog_framework_in(struct catalog *catalog, const char *cell);

MUST_CHECK struct error *catalog_load_tables(struct catalog *catalog, const struct tables *from);

struct cell {
    const char *type, *text;
    const struct strlist *columns; /* Of its table. */
    enum tables_origin origin;
};

/* What is wrong with a cell that is neither empty nor "-", or NULL. */
const char *cell_problem(struct catalog *catalog, const struct cell *cell);
