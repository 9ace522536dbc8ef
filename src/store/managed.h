/* The folders of $CUDAENV_HOME/store. Each is filled in place, because a conda prefix cannot be
 * moved, and counts only while it holds its record. */
#pragma once

#include "base/context.h"
#include "model/recipe.h"

struct managed {
    const char *name, *path;
    struct recipe recipe; /* Its version is NULL if the record cannot be read. */
};

struct managed_list {
    VEC_OF(struct managed);
};

const char *managed_path(const struct context *ctx, const char *name);
/* Where the files for that folder are downloaded to. */
const char *managed_downloads(const struct context *ctx, const char *name);
bool managed_is_finished(const struct context *ctx, const char *name);
struct managed_list managed_all(const struct context *ctx);
/* The folders that are being filled or removed, or were when a run was killed. */
struct managed_list managed_unfinished(const struct context *ctx);
/* The one that `path` lies in, or NULL. */
const struct managed *managed_holding(struct arena *arena, const struct managed_list *list,
                                      const char *path);

/* The right to change one folder and its downloads. Children inherit it, so that one that outlives
 * a killed cudaenv still keeps the next run out. Take it before the writers' lock. */
MUST_CHECK struct error *managed_claim(const struct context *ctx, const char *name, int *claim);
/* Never waits, and says whether it got the claim. */
bool managed_try_claim(const struct context *ctx, const char *name, int *claim);
void managed_release(int *claim);
#define AUTO_RELEASE __attribute__((cleanup(managed_release)))

/* The rest need the claim. */

/* Clears what an interrupted run left, and marks the folder as ours. It does not exist yet. */
MUST_CHECK struct error *managed_begin(const struct context *ctx, const char *name);
/* Flushes the folder's files to the disk. */
MUST_CHECK struct error *managed_flush(const struct context *ctx, const char *name);
MUST_CHECK struct error *managed_finish(const struct context *ctx, const char *name,
                                        const struct recipe *recipe);
/* Removes a folder that is finished or was begun; any other is not ours, and stays. */
MUST_CHECK struct error *managed_remove(const struct context *ctx, const char *name);
