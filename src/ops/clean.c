#include "ops/clean.h"

#include "base/file.h"
#include "base/path.h"
#include "shim/shim.h"
#include "store/managed.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

enum { STAGE_LIFETIME_S = 3600 };

static struct error *sweep_away(const struct context *ctx, struct sweep *sweep, const char *path)
{
    strlist_push(ctx->arena, &sweep->removed, path);
    return sweep->dry_run ? NULL : tree_remove(ctx->arena, path);
}

static struct error *clean_unfinished(const struct context *ctx, struct sweep *sweep)
{
    struct managed_list folders = managed_unfinished(ctx);
    FOR_EACH (folder, &folders) {
        AUTO_RELEASE int claim = -1;
        if (!managed_try_claim(ctx, folder->name, &claim) || managed_is_finished(ctx, folder->name))
            continue;
        strlist_push(ctx->arena, &sweep->removed, folder->path);
        if (!sweep->dry_run)
            TRY(managed_remove(ctx, folder->name));
    }
    return NULL;
}

static struct error *clean_downloads(const struct context *ctx, struct sweep *sweep)
{
    struct strlist names = dir_names(ctx->arena, managed_downloads(ctx, ""), "[!.]*");
    FOR_EACH (name, &names) {
        AUTO_RELEASE int claim = -1;
        if (managed_try_claim(ctx, *name, &claim))
            TRY(sweep_away(ctx, sweep, managed_downloads(ctx, *name)));
    }
    return NULL;
}

/* A part that we merely may not look at is not gone. */
static bool has_lost_a_part(const struct shim *shim)
{
    struct stat status;
    FOR_EACH (part, &shim->parts)
        if (stat(*part, &status) != 0 && (errno == ENOENT || errno == ENOTDIR))
            return true;
    return false;
}

/* Activation scripts stay: they are small, and tell a job that sources one what is gone. */
static struct error *clean_shims(const struct context *ctx, struct sweep *sweep)
{
    struct arena *arena = ctx->arena;
    struct shims shims = shims_list(ctx);
    FOR_EACH (shim, &shims) {
        if (!has_lost_a_part(shim))
            continue;
        strlist_push(arena, &sweep->removed, shim->dir);
        if (!sweep->dry_run)
            TRY(dir_discard(arena, shim->dir));
    }
    struct strlist caches = dir_glob(arena, ctx->home, "cache/kernels/[!.]*");
    FOR_EACH (cache, &caches) {
        const char *shim = path_join(arena, context_home(ctx, "shims"), path_name(*cache));
        if (!path_exists(shim) || strlist_has(&sweep->removed, shim))
            TRY(sweep_away(ctx, sweep, *cache));
    }
    return NULL;
}

/* These are made without a lock, so only age shows that one was abandoned. */
static struct error *clean_stages(const struct context *ctx, struct sweep *sweep)
{
    static const char *const places[] = {".",     "shims", "activations", "catalog",
                                         "locks", "cache", "cache/[!.]*", "cache/kernels/*"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        struct strlist staged =
            dir_glob(ctx->arena, ctx->home, path_join(ctx->arena, places[i], ".stage-*"));
        struct stat status;
        FOR_EACH (path, &staged)
            if (lstat(*path, &status) == 0 && time(NULL) - status.st_mtime > STAGE_LIFETIME_S)
                TRY(sweep_away(ctx, sweep, path_absolute(ctx->arena, *path)));
    }
    return NULL;
}

struct error *clean_all(const struct context *ctx, struct sweep *sweep)
{
    if (!path_is_dir(ctx->home))
        return NULL;
    TRY(clean_unfinished(ctx, sweep));
    TRY(clean_downloads(ctx, sweep));
    AUTO_CLOSE int lock = -1;
    TRY(context_lock(ctx, &lock));
    TRY(clean_shims(ctx, sweep));
    return clean_stages(ctx, sweep);
}
