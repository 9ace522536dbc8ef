/* A folder that is named after its content, and never changes once it is built. */
#pragma once

#include "base/context.h"

/* Stands for the folder's own path in a file's text, which cannot be known before its name. */
#define TREE_SELF "\001"

struct tree_entry {
    const char *path;
    const char *target; /* A link's; */
    const char *text;   /* or a file's, which is executable if it starts with "#!". */
    /* How TREE_SELF is written in this file, if it holds any. */
    const char *(*quote)(struct arena *arena, const char *path);
};

struct tree {
    VEC_OF(struct tree_entry);
};

void tree_link(struct arena *arena, struct tree *tree, const char *path, const char *target);
/* Sorts the entries; of two with one path, the first added stays. */
void tree_settle(struct arena *arena, struct tree *tree);

/* Builds it as `parent`/`label`-HASH in CUDAENV_HOME, unless that is there and whole. */
MUST_CHECK struct error *tree_build(const struct context *ctx, const struct tree *tree,
                                    const char *parent, const char *label, const char **dir);
