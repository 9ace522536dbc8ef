#include "shim/tree.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/memo.h"
#include "base/path.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void tree_link(struct arena *arena, struct tree *tree, const char *path, const char *target)
{
    VEC_PUSH(arena, tree, (struct tree_entry){.path = path, .target = target});
}

static int by_path(const void *left, const void *right, const void *context)
{
    (void)context;
    return strcmp(((const struct tree_entry *)left)->path,
                  ((const struct tree_entry *)right)->path);
}

void tree_settle(struct arena *arena, struct tree *tree)
{
    VEC_SORT(arena, tree, by_path, NULL);
    size_t kept = 0;
    FOR_EACH (entry, tree)
        if (!kept || !str_eq(entry->path, tree->items[kept - 1].path))
            tree->items[kept++] = *entry;
    tree->count = kept;
}

static const char *text_of(struct arena *arena, const struct tree_entry *entry, const char *dir)
{
    return entry->quote ? str_replace(arena, entry->text, TREE_SELF, entry->quote(arena, dir))
                        : entry->text;
}

static struct error *write_entries(struct arena *arena, const struct tree *tree, const char *staged,
                                   const char *dir)
{
    const char *made = NULL;
    FOR_EACH (entry, tree) {
        const char *path = path_join(arena, staged, entry->path),
                   *parent = path_parent(arena, path);
        if (!str_eq(parent, made))
            TRY(dir_make(arena, made = parent));
        if (entry->text)
            TRY(file_create(arena, path, text_of(arena, entry, dir),
                            str_starts(entry->text, "#!") ? 0777 : 0666));
        else if (symlink(entry->target, path) != 0)
            return error_errno(arena, "cannot make the link %s", path);
    }
    return NULL;
}

/* Scratch cleaners delete by age. A folder's links are looked at again only when it has changed. */
static bool has_its_links(const struct context *ctx, const struct tree *tree, const char *dir,
                          const char *folder)
{
    struct arena *arena = ctx->arena;
    const char *path = path_join(arena, dir, folder);
    if (memo_recall(ctx, "links", path))
        return true;
    FOR_EACH (entry, tree) {
        if (!entry->target || !str_eq(path_parent(arena, entry->path), folder))
            continue;
        char target[PATH_MAX];
        ssize_t length = readlink(path_join(arena, dir, entry->path), target, sizeof target);
        if (length != (ssize_t)strlen(entry->target) ||
            memcmp(target, entry->target, (size_t)length) != 0)
            return false;
    }
    memo_keep(ctx, "links", path, "whole");
    return true;
}

static bool is_whole(const struct context *ctx, const struct tree *tree, const char *dir)
{
    struct arena *arena = ctx->arena;
    struct strlist folders = {0};
    FOR_EACH (entry, tree) {
        struct stat status;
        if (entry->target)
            strlist_add_new(arena, &folders, path_parent(arena, entry->path));
        else if (stat(path_join(arena, dir, entry->path), &status) != 0 ||
                 (size_t)status.st_size != strlen(text_of(arena, entry, dir)))
            return false;
    }
    FOR_EACH (folder, &folders)
        if (!has_its_links(ctx, tree, dir, *folder))
            return false;
    return true;
}

struct error *tree_build(const struct context *ctx, const struct tree *tree, const char *parent,
                         const char *label, const char **dir)
{
    struct arena *arena = ctx->arena;
    struct buf content = {.arena = arena};
    FOR_EACH (entry, tree) {
        const char *value = entry->text ? entry->text : entry->target;
        buf_add_bytes(&content, entry->path, strlen(entry->path) + 1);
        buf_add_bytes(&content, value, strlen(value) + 1);
    }
    *dir = str_format(arena, "%s/%s-%s", context_home(ctx, parent), label,
                      content_name(arena, content.data, content.length));
    /* In this order, because another process may publish the folder at any moment. */
    bool exists = path_exists(*dir);
    if (exists && is_whole(ctx, tree, *dir))
        return NULL;
    /* Two that mend it at once would remove each other's work. */
    AUTO_CLOSE int lock = -1;
    if (exists) {
        TRY(context_lock(ctx, &lock));
        if (is_whole(ctx, tree, *dir))
            return NULL;
        TRY(dir_discard(arena, *dir));
    }
    const char *staged;
    TRY(dir_stage(arena, *dir, &staged));
    struct error *error = write_entries(arena, tree, staged, *dir);
    if (!error)
        return dir_publish(arena, staged, *dir);
    error_ignore(tree_remove(arena, staged));
    return error;
}
