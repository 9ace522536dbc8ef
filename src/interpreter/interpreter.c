#include "interpreter/interpreter.h"

#include "base/env.h"
#include "base/file.h"
#include "base/path.h"
#include "elf/symbols.h"
#include "python/dist_info.h"

#include <string.h>

enum { RECIPE_LIMIT_BYTES = 64 * 1024 };

static bool is_conda(struct arena *arena, const char *prefix)
{
    return path_is_dir(path_join(arena, prefix, "conda-meta"));
}

static struct interpreter *make_interpreter(struct interpreters *all, const struct python_env *env)
{
    struct arena *arena = all->arena;
    struct interpreter *interpreter = map_get(&all->by_prefix, env->prefix);
    if (interpreter)
        return interpreter;
    interpreter = ARENA_NEW(arena, struct interpreter);
    map_put(arena, &all->by_prefix, env->prefix, interpreter);
    strlist_push(arena, &all->prefixes, env->prefix);
    interpreter->env = *env;
    interpreter->image = (struct image){.loader = all->loader, .arena = arena};
    const char *python = path_first(
        arena, env->prefix, str_format(arena, "bin/python%s bin/python3 bin/python", env->python));
    const struct elf_file *file = python ? loader_file(all->loader, python) : NULL;
    if (file && file->state == ELF_LOADABLE)
        image_start(&interpreter->image, python);
    FOR_EACH (site, &env->site_dirs)
        dir_glob_each(arena, *site, "nvidia/*/lib torch/lib", &interpreter->cuda_dirs);
    interpreter->binding = binding_read(arena, &env->site_dirs, &all->ctx->env);
    interpreter->image.presumed_dirs = binding_dirs(arena, &interpreter->binding);
    FOR_EACH (dir, &interpreter->cuda_dirs)
        strlist_add_new(arena, &interpreter->image.presumed_dirs, *dir);
    interpreter->is_conda = is_conda(arena, env->prefix);
    if (interpreter->is_conda)
        strlist_push(arena, &interpreter->cuda_dirs, path_join(arena, env->prefix, "lib"));
    return interpreter;
}

struct interpreter *interpreter_at(struct interpreters *all, const char *prefix)
{
    struct interpreter *known = map_get(&all->by_prefix, prefix);
    struct python_env env;
    if (known || !python_env_read(all->ctx, all->catalog, prefix, &env))
        return known;
    return make_interpreter(all, &env);
}

void interpreter_choose(struct interpreters *all, struct interpreter *interpreter)
{
    all->active = interpreter;
    all->active_known = true;
}

struct interpreter *interpreter_active(struct interpreters *all)
{
    struct python_env env;
    if (!all->active_known)
        interpreter_choose(all, python_env_read_active(all->ctx, all->catalog, &env)
                                    ? make_interpreter(all, &env)
                                    : NULL);
    return all->active;
}

struct interpreter *interpreter_around(struct interpreters *all, const char *path)
{
    struct arena *arena = all->arena;
    bool in_site = false;
    for (const char *dir = path; !str_eq(dir, "/"); dir = path_parent(arena, dir)) {
        in_site |= str_matches_any("site-packages dist-packages", path_name(dir));
        if (!str_matches_any("lib lib64", path_name(dir)))
            continue;
        const char *prefix = path_parent(arena, dir);
        struct interpreter *active = in_site ? interpreter_active(all) : NULL;
        /* The user's own site-packages, and /usr/local's, belong to a Python that is elsewhere. */
        if (active)
            FOR_EACH (site, &active->env.site_dirs)
                if (path_within(path, *site))
                    return active;
        struct interpreter *interpreter =
            in_site || is_conda(arena, prefix) ? interpreter_at(all, prefix) : NULL;
        if (interpreter)
            return interpreter;
    }
    return NULL;
}

const struct records *interpreter_dists(struct interpreters *all, struct interpreter *interpreter)
{
    if (!interpreter->dists) {
        struct records *dists = ARENA_NEW(all->arena, struct records);
        *dists = dists_in(all->arena, &interpreter->env.site_dirs);
        interpreter->dists = dists;
    }
    return interpreter->dists;
}

const char *interpreter_package_dir(struct arena *arena, const struct interpreter *interpreter,
                                    const char *path)
{
    if (!interpreter)
        return NULL;
    FOR_EACH (site, &interpreter->env.site_dirs) {
        /* A library that was found through "$ORIGIN/.." has its real path. */
        const char *dir = path_within(path, *site) ? *site : path_real(arena, *site);
        if (!dir || !path_within(path, dir) || !path[strlen(dir)])
            continue;
        const char *name = path + strlen(dir) + 1;
        return path_join(arena, *site, str_slice(arena, name, strcspn(name, "/")));
    }
    return NULL;
}

static const char *default_jit_root(struct interpreters *all, const char *torch)
{
    const struct strlist *env = &all->ctx->env;
    const char *cache = env_value(env, "XDG_CACHE_HOME"), *home = env_value(env, "HOME");
    if (version_compare(torch, "1.6") < 0)
        cache = env_value(env, "TMPDIR") ? env_value(env, "TMPDIR") : "/tmp";
    else if (!cache && home)
        cache = path_join(all->arena, home, ".cache");
    return cache ? path_join(all->arena, cache, "torch_extensions") : NULL;
}

/* Its recipe names the headers of the torch that made it. Any other torch writes a new recipe, and
 * so compiles it again rather than load it. */
static bool is_of_other_torch(struct arena *arena, const char *dir, const char *torch_dir)
{
    const char *recipe = file_head(arena, path_join(arena, dir, "build.ninja"), RECIPE_LIMIT_BYTES);
    const char *end = recipe ? strstr(recipe, "/torch/include") : NULL, *start = NULL;
    for (const char *at = recipe; end && (at = str_after(at, "-isystem ")) && at < end;)
        start = at + (*at == '\'');
    if (!start || strchr(str_slice(arena, start, (size_t)(end - start)), '\''))
        return false;
    const char *maker = str_format(arena, "%.*s/torch", (int)(end - start), start);
    return !str_eq(path_real(arena, maker), path_real(arena, torch_dir));
}

struct strlist interpreter_jit_dirs(struct interpreters *all, const struct interpreter *interpreter)
{
    struct arena *arena = all->arena;
    struct strlist dirs = {0};
    const struct installed_framework *torch = python_env_named(&interpreter->env, "torch");
    const char *chosen = env_value(&all->ctx->env, "TORCH_EXTENSIONS_DIR");
    if (!chosen)
        chosen = json_get_text(interpreter->binding.defaults, "TORCH_EXTENSIONS_DIR");
    const char *root = !torch ? NULL : chosen ? chosen : default_jit_root(all, torch->version);
    if (!root)
        return dirs;
    root = path_absolute(arena, root);
    if (!chosen && version_compare(torch->version, "1.10") >= 0) {
        const char *level = str_format(arena, "py%s_%s%s", interpreter->env.python,
                                       torch->cuda ? "cu" : "cpu", torch->cuda ? torch->cuda : "");
        root = path_join(arena, root, str_replace(arena, level, ".", ""));
    }
    struct strlist names = dir_names(arena, root, "*");
    FOR_EACH (name, &names)
        if (!str_matches_any("py[0-9]*_cu[0-9]* py[0-9]*_cpu", *name) &&
            path_is_dir(path_join(arena, root, *name)) &&
            !is_of_other_torch(arena, path_join(arena, root, *name), torch->dir))
            strlist_push(arena, &dirs, path_join(arena, root, *name));
    return dirs;
}

bool is_python_symbol(const char *symbol)
{
    return str_starts(symbol, "Py") || str_starts(symbol, "_Py");
}

bool is_python_module(struct arena *arena, const struct elf_file *file, const char *path)
{
    const char *name = path_name(path), *module = str_slice(arena, name, strcspn(name, "."));
    return elf_exports(file, str_format(arena, "PyInit_%s", module)) ||
           elf_exports(file, str_format(arena, "init%s", module));
}
