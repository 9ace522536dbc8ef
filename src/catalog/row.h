/* Turns the cells of a query's rows into fields. */
#pragma once

#include "catalog/db.h"
#include "catalog/internal.h"

/* Walks one row from left to right, and collects the names of its unknown cells. */
struct reader {
    struct arena *arena;
    const struct rows *rows;
    const char *const *cells;
    size_t column;
    struct buf unknown;
};

/* NULL for "-", which means none. */
const char *cell_value(const char *cell);

struct reader read_row(struct catalog *catalog, const struct rows *rows, const char **cells);
const char *next_text(struct reader *reader);
int next_sm(struct reader *reader);
struct range next_range(struct reader *reader);
void next_targets(struct reader *reader, struct sm_list *sm, struct sm_list *ptx);
/* Reads the `unverified` cell, which comes last. */
const char *next_unsure(struct reader *reader);
