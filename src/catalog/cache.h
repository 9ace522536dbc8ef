/* Catalogs that this machine has compiled, in $CUDAENV_HOME/cache/catalog. */
#pragma once

#include "catalog/db.h"

#include <stdint.h>

/* `key` stands for all that the catalog was made from. False if it is missing or damaged. An image
 * may be empty. */
bool cached_image_read(const struct context *ctx, const char *kind, uint64_t key,
                       struct db_image *image);
/* It takes the place of any other of its kind. Does nothing where it cannot write. */
void cached_image_write(const struct context *ctx, const char *kind, uint64_t key,
                        struct db_image image);
