/* Removes what nothing can use any more. */
#pragma once

#include "base/context.h"

/* The folder of the wheels that `sync` built, with a cache of uv's for each stack. */
#define WHEEL_CACHES "cache/wheels"

struct sweep {
    bool dry_run;
    struct strlist removed;
};

/* Unfinished installations, downloads, shims that have lost an installation, abandoned activations,
 * torch's builds that nothing uses, and old staged files. What another cudaenv is working
 * on stays. */
MUST_CHECK struct error *clean_all(const struct context *ctx, struct sweep *sweep);
