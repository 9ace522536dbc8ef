/* Refreshes the catalog from a published copy of repodata/. */
#pragma once

#include "catalog/update.h"

/* `place` is a folder or an address. After an error the catalog is as it was. */
MUST_CHECK struct error *update_catalog(const struct context *ctx, const char *place,
                                        struct catalog_swap *swap);
