/* Shared by the files of this folder. */
#pragma once

#include "base/map.h"
#include "catalog/catalog.h"

#include <sqlite3.h>

struct nearby_builds {
    const char *prefix;
    struct builds builds;
};

struct catalog {
    struct arena *arena;
    sqlite3 *db;
    struct db_image whole; /* Set while `db` is only the core. */
    /* Each is read when first asked for. */
    struct cuda_releases cuda;
    const char *first_mixing; /* The first of them with minor-version compatibility. */
    struct library_builds cudnn, nccl;
    struct builds builds[PACKAGE_COUNT];
    struct nearby_builds near[PACKAGE_COUNT];
    struct companions companions;
    struct map companions_by_torch;
    struct sonames sonames;
    struct known_breaks breaks;
    struct architectures architectures;
    struct series_list gcc, python;
    struct nvcc_options nvcc_options;
};

void statement_finalize(sqlite3_stmt **statement);
#define AUTO_FINALIZE __attribute__((cleanup(statement_finalize)))

/* Loads the .tsv files of `dir`. An overlay may lack tables and columns, replaces rows, and may
 * name sources freely. */
MUST_CHECK struct error *catalog_load_tables(struct catalog *catalog, const char *dir,
                                             bool overlay);

struct cell {
    const char *type, *text;
    const char *framework;         /* Of its row, for a cell that names a release. */
    const struct strlist *columns; /* Of its table. */
    bool overlay;
};

/* What is wrong with a cell that is neither empty nor "-", or NULL. */
const char *cell_problem(struct catalog *catalog, const struct cell *cell);
