/* What the patterns found in a log, before the catalog is asked what it means. */
#pragma once

#include "catalog/patterns.h"

struct clue {
    const char *symptom;
    struct fields fields; /* From the message, and failing that from the rest of the log. */
};

/* In the order of the log, without repeats. */
struct clues {
    VEC_OF(struct clue);
};

/* The catalog's tables, ready to read any number of logs with. */
struct phrasebook {
    struct catalog *catalog;
    struct log_names names;
    struct diagnoses diagnoses;
    struct patterns patterns;
    const struct anchors *anchors;
};

MUST_CHECK struct error *clues_read(struct arena *arena, const struct phrasebook *book,
                                    const char *path, struct clues *clues, size_t *lines);
