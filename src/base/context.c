#include "base/context.h"

#include "base/env.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"

static const char *choose_home(struct arena *arena, const struct strlist *env)
{
    const char *chosen = env_value(env, "CUDAENV_HOME");
    const char *data = env_value(env, "XDG_DATA_HOME");
    const char *user = env_value(env, "HOME");
    if (chosen)
        return chosen;
    if (str_starts(data, "/"))
        return path_join(arena, data, "cudaenv");
    /* With no HOME, reading finds nothing there and writing fails. */
    return path_join(arena, user ? user : "/dev/null", ".local/share/cudaenv");
}

struct error *context_init(struct context *ctx, struct arena *arena, char *const *environment)
{
    json_use_arena(arena);
    *ctx = (struct context){.arena = arena, .env = strlist_from_vector(arena, environment)};
    ctx->memo = ARENA_NEW(arena, struct memo);
    ctx->user_env = env_copy(arena, &ctx->env);
    ctx->home = path_absolute(arena, choose_home(arena, &ctx->env));
    const char *root = env_value(&ctx->env, "CUDAENV_SYSROOT");
    ctx->root = root ? path_absolute(arena, root) : "/";
    ctx->program = path_real(arena, "/proc/self/exe");
    return ctx->program ? NULL : error_errno(arena, "cannot find this program through /proc");
}

const char *context_home(const struct context *ctx, const char *name)
{
    return path_join(ctx->arena, ctx->home, name);
}

struct error *context_helper(const struct context *ctx, const char *name, const char **path)
{
    struct arena *arena = ctx->arena;
    const char *dir = path_parent(arena, ctx->program);
    *path = path_first(arena, dir, str_format(arena, "%s ../libexec/cudaenv/%s", name, name));
    if (*path)
        return NULL;
    return error_hint(
        arena, error_new(arena, ERROR_SYSTEM, "cannot find the helper program %s", name),
        "install cudaenv again; it belongs in %s/libexec/cudaenv", path_parent(arena, dir));
}

struct error *context_lock(const struct context *ctx, int *descriptor)
{
    return file_lock(ctx->arena, context_home(ctx, "lock"), descriptor);
}
