#pragma once

#include "catalog/db.h"

/* Opens the built-in catalog or an update, with the tables in $CUDAENV_HOME/repodata laid
 * over it. */
MUST_CHECK struct error *catalog_open(const struct context *ctx, struct catalog **catalog);
/* What the user should hear about their own rows. */
const struct strlist *catalog_notices(const struct catalog *catalog);
