/* What the core knows of its surroundings. Only the programs' main functions read the process's
 * own environment. */
#pragma once

#include "base/error.h"
#include "base/map.h"

/* Only memo.c looks inside. */
struct memo {
    bool is_read;
    struct map facts;
    struct strlist stored, used, learned; /* Whole lines. */
    size_t stored_bytes;
};

struct context {
    struct arena *arena;
    struct strlist env;      /* As we were started. */
    struct strlist user_env; /* The same, with any activation of ours undone. */
    const char *home;        /* CUDAENV_HOME, absolute. It need not exist. */
    const char *root;        /* "/", or a stand-in for /proc, /sys, /usr and /opt in tests. */
    const char *program;     /* This program's real path. */
    struct memo *memo;
};

MUST_CHECK struct error *context_init(struct context *ctx, struct arena *arena,
                                      char *const *environment);
/* A path below CUDAENV_HOME. */
const char *context_home(const struct context *ctx, const char *name);
/* Finds a helper program: beside this one in a build tree, or in ../libexec/cudaenv. */
MUST_CHECK struct error *context_helper(const struct context *ctx, const char *name,
                                        const char **path);
/* Waits for the lock that every writer of shared state in CUDAENV_HOME holds. */
MUST_CHECK struct error *context_lock(const struct context *ctx, int *descriptor);
