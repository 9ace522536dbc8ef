/* The installations on this machine. */
#pragma once

#include "catalog/catalog.h"
#include "model/installation.h"

/* A folder of $CUDAENV_HOME/store counts once it holds this file. */
#define INSTALL_RECORD ".cudaenv-install.json"

/* Everything adopted, installed by us, or found in the searched places: by package,
 * newest first. */
MUST_CHECK struct error *store_discover(const struct context *ctx, struct catalog *catalog,
                                        struct installations *found);

/* Appends the installations that one folder holds, identified from their files. */
void store_inspect(const struct context *ctx, struct catalog *catalog, const char *dir,
                   const char *origin, struct installations *found);

/* The folders that `adopt` has registered. */
MUST_CHECK struct error *adopted_read(const struct context *ctx, struct strlist *dirs);
/* Registers a folder or drops it. `changed` says whether that made a difference. */
MUST_CHECK struct error *adopted_set(const struct context *ctx, const char *dir, bool wanted,
                                     bool *changed);
/* What a folder holds, or failing that its subfolders. */
void store_inspect_below(const struct context *ctx, struct catalog *catalog, const char *dir,
                         const char *origin, struct installations *found);
