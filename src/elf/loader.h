/* The files and folders that glibc's dynamic loader would see. Nothing is ever loaded. */
#pragma once

#include "base/context.h"
#include "base/map.h"
#include "elf/ld_cache.h"

/* What every process started from one shell shares. It maps each file once. */
struct loader {
    struct arena *arena;
    struct strlist library_dirs; /* LD_LIBRARY_PATH, with "." for an empty entry. */
    struct strlist preload;
    struct ld_cache cache;
    struct strlist default_dirs, cpu_levels;
    struct map by_path, by_inode, dirs;
    struct {
        VEC_OF(struct bytes);
    } mappings;
};

/* Takes the variables from `env`, and ld.so.cache from below the context's root. */
void loader_init(struct loader *loader, const struct context *ctx, const struct strlist *env);
/* Unmaps the files, and with them every name that points into one. */
void loader_close(struct loader *loader);
/* NULL if nothing has that name. Two paths to one file give one result. */
const struct elf_file *loader_file(struct loader *loader, const char *path);
