#include "store/managed.h"

#include "base/file.h"
#include "base/path.h"
#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RECORD_FORMAT = 1 };

#define MARK_SUFFIX ".unfinished"

const char *managed_path(const struct context *ctx, const char *name)
{
    return path_join(ctx->arena, context_home(ctx, "store"), name);
}

const char *managed_downloads(const struct context *ctx, const char *name)
{
    return path_join(ctx->arena, context_home(ctx, "cache/downloads"), name);
}

static const char *record_path(const struct context *ctx, const char *name)
{
    return path_join(ctx->arena, managed_path(ctx, name), INSTALL_RECORD);
}

static const char *claim_path(const struct context *ctx, const char *name)
{
    return path_join(ctx->arena, context_home(ctx, "locks"), name);
}

/* Tells a folder of ours that has no record from one that somebody else put in the store. */
static const char *mark_path(const struct context *ctx, const char *name)
{
    return str_format(ctx->arena, "%s" MARK_SUFFIX, claim_path(ctx, name));
}

bool managed_is_finished(const struct context *ctx, const char *name)
{
    return path_exists(record_path(ctx, name));
}

static struct managed read_managed(const struct context *ctx, const char *name, const char *path)
{
    struct managed managed = {.name = name, .path = managed_path(ctx, name)};
    json_t *record;
    if (json_read_stored(ctx->arena, path, RECORD_FORMAT, &record) ||
        recipe_from_json(ctx->arena, record, &managed.recipe))
        managed.recipe = (struct recipe){0};
    return managed;
}

struct managed_list managed_all(const struct context *ctx)
{
    struct managed_list list = {0};
    struct strlist names = dir_names(ctx->arena, context_home(ctx, "store"), "[!.]*");
    FOR_EACH (name, &names)
        if (managed_is_finished(ctx, *name))
            VEC_PUSH(ctx->arena, &list, read_managed(ctx, *name, record_path(ctx, *name)));
    return list;
}

const struct managed *managed_holding(struct arena *arena, const struct managed_list *list,
                                      const char *path)
{
    const char *real = path_real(arena, path);
    FOR_EACH (managed, list) {
        const char *folder = path_real(arena, managed->path);
        if (path_within(path, managed->path) || (real && folder && path_within(real, folder)))
            return managed;
    }
    return NULL;
}

struct error *managed_claim(const struct context *ctx, const char *name, int *claim)
{
    TRY(file_lock(ctx->arena, claim_path(ctx, name), claim));
    fcntl(*claim, F_SETFD, 0);
    return NULL;
}

bool managed_try_claim(const struct context *ctx, const char *name, int *claim)
{
    error_ignore(dir_make(ctx->arena, context_home(ctx, "locks")));
    *claim = open(claim_path(ctx, name), O_RDWR | O_CREAT, 0666);
    if (*claim >= 0 && flock(*claim, LOCK_EX | LOCK_NB) != 0)
        managed_release(claim);
    return *claim >= 0;
}

void managed_release(int *claim)
{
    if (*claim < 0)
        return;
    /* Closing is not enough if a child has left a daemon behind. */
    flock(*claim, LOCK_UN);
    close(*claim);
    *claim = -1;
}

struct error *managed_begin(const struct context *ctx, const char *name)
{
    struct arena *arena = ctx->arena;
    TRY(managed_remove(ctx, name));
    struct stat status;
    if (lstat(managed_path(ctx, name), &status) == 0)
        return error_hint(arena,
                          error_new(arena, ERROR_SYSTEM,
                                    "%s is in the way, and cudaenv has no record of making it",
                                    managed_path(ctx, name)),
                          "move it away or delete it");
    TRY(dir_make(arena, context_home(ctx, "store")));
    return file_replace(arena, mark_path(ctx, name), "", 0);
}

struct error *managed_flush(const struct context *ctx, const char *name)
{
    const char *path = managed_path(ctx, name);
    AUTO_CLOSE int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0 || syncfs(folder) != 0)
        return error_errno(ctx->arena, "cannot flush %s", path);
    return NULL;
}

struct error *managed_finish(const struct context *ctx, const char *name,
                             const struct recipe *recipe)
{
    json_t *record = json_pack("{si}", "format", RECORD_FORMAT);
    json_object_update(record, recipe_to_json(recipe));
    TRY(json_write_file(ctx->arena, record_path(ctx, name), record));
    unlink(mark_path(ctx, name));
    return NULL;
}

/* The record becomes the mark in one step, which needs no space and lets a rerun know
 * the folder. */
static struct error *withdraw(const struct context *ctx, const char *name)
{
    const char *path = managed_path(ctx, name), *record = record_path(ctx, name),
               *mark = mark_path(ctx, name);
    struct stat status;
    /* What a link in the store leads to is not ours. */
    if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode))
        return tree_remove(ctx->arena, path);
    if (rename(record, mark) == 0)
        return NULL;
    if (errno != EXDEV)
        return error_errno(ctx->arena, "cannot remove %s", path);
    TRY(file_replace(ctx->arena, mark, "", 0));
    return tree_remove(ctx->arena, record);
}

struct error *managed_remove(const struct context *ctx, const char *name)
{
    if (managed_is_finished(ctx, name))
        TRY(withdraw(ctx, name));
    if (!path_exists(mark_path(ctx, name)))
        return NULL;
    TRY(tree_remove(ctx->arena, managed_path(ctx, name)));
    return tree_remove(ctx->arena, mark_path(ctx, name));
}

struct managed_list managed_unfinished(const struct context *ctx)
{
    struct managed_list list = {0};
    struct strlist marks = dir_names(ctx->arena, context_home(ctx, "locks"), "[!.]*" MARK_SUFFIX);
    FOR_EACH (mark, &marks) {
        const char *name = str_slice(ctx->arena, *mark, strlen(*mark) - strlen(MARK_SUFFIX));
        if (!managed_is_finished(ctx, name))
            VEC_PUSH(ctx->arena, &list, read_managed(ctx, name, mark_path(ctx, name)));
    }
    return list;
}
