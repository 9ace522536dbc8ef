/* Puts a ruling to the maker of fixes. The `cure` column of repodata/diagnoses.tsv says how. */
#pragma once

#include "cure/cure.h"
#include "explain/rulings.h"

/* Its text is a sentence or NULL. It has commands only if the log tells enough to be sure
 * of them. */
struct cure cure_of_ruling(const struct context *ctx, const struct inquiry *inquiry,
                           const struct ruling *ruling);
