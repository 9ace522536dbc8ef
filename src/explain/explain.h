/* Names the causes of the errors in a log. Looks only at the log and the catalog, never at this
 * machine: the log may come from another. */
#pragma once

#include "catalog/catalog.h"
#include "model/finding.h"

struct explanation {
    struct findings findings;
    struct strlist remarks; /* Messages that were recognised as no version problem. */
    size_t lines;
};

const struct phrasebook *phrasebook_load(struct arena *arena, struct catalog *catalog);

/* Reads `path`, or standard input for "-", once and in bounded memory. */
MUST_CHECK struct error *explain_log(struct arena *arena, const struct phrasebook *book,
                                     const char *path, struct explanation *explanation);
