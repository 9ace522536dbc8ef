#include "doctor/python.h"

#include "base/env.h"
#include "base/path.h"
#include "elf/symbols.h"

#include <string.h>

static bool is_conda(struct arena *arena, const char *prefix)
{
    return path_is_dir(path_join(arena, prefix, "conda-meta"));
}

static struct runtime *make_runtime(struct doctor *doctor, const struct pyenv *env)
{
    struct arena *arena = doctor->arena;
    struct runtime *runtime = map_get(&doctor->runtimes, env->prefix);
    if (runtime)
        return runtime;
    runtime = ARENA_NEW(arena, struct runtime);
    map_put(arena, &doctor->runtimes, env->prefix, runtime);
    runtime->env = *env;
    runtime->interpreter = (struct image){.loader = &doctor->loader, .arena = arena};
    const char *python = path_first(
        arena, env->prefix, str_format(arena, "bin/python%s bin/python3 bin/python", env->python));
    const struct elf_file *file = python ? loader_file(&doctor->loader, python) : NULL;
    if (file && file->state == ELF_LOADABLE)
        image_start(&runtime->interpreter, python);
    FOR_EACH (site, &env->site_dirs)
        dir_glob_each(arena, *site, "nvidia/*/lib torch/lib", &runtime->cuda_dirs);
    runtime->interpreter.presumed_dirs = runtime->cuda_dirs;
    runtime->is_conda = is_conda(arena, env->prefix);
    if (runtime->is_conda)
        strlist_push(arena, &runtime->cuda_dirs, path_join(arena, env->prefix, "lib"));
    return runtime;
}

struct runtime *runtime_at(struct doctor *doctor, const char *prefix)
{
    struct runtime *known = map_get(&doctor->runtimes, prefix);
    struct pyenv env;
    if (known || !pyenv_read(doctor->ctx, doctor->catalog, prefix, &env))
        return known;
    return make_runtime(doctor, &env);
}

void runtime_choose(struct doctor *doctor, struct runtime *runtime)
{
    doctor->active = runtime;
    doctor->active_known = true;
}

struct runtime *runtime_active(struct doctor *doctor)
{
    struct pyenv env;
    if (!doctor->active_known)
        runtime_choose(doctor, pyenv_read_active(doctor->ctx, doctor->catalog, &env)
                                   ? make_runtime(doctor, &env)
                                   : NULL);
    return doctor->active;
}

struct runtime *runtime_around(struct doctor *doctor, const char *path)
{
    struct arena *arena = doctor->arena;
    bool in_site = false;
    for (const char *dir = path; !str_eq(dir, "/"); dir = path_parent(arena, dir)) {
        in_site |= str_matches_any("site-packages dist-packages", path_name(dir));
        if (!str_matches_any("lib lib64", path_name(dir)))
            continue;
        const char *prefix = path_parent(arena, dir);
        struct runtime *active = in_site ? runtime_active(doctor) : NULL;
        /* The user's own site-packages, and /usr/local's, belong to a Python that is elsewhere. */
        if (active)
            FOR_EACH (site, &active->env.site_dirs)
                if (path_within(path, *site))
                    return active;
        struct runtime *runtime =
            in_site || is_conda(arena, prefix) ? runtime_at(doctor, prefix) : NULL;
        if (runtime)
            return runtime;
    }
    return NULL;
}

const char *runtime_package_dir(struct arena *arena, const struct runtime *runtime,
                                const char *path)
{
    if (!runtime)
        return NULL;
    FOR_EACH (site, &runtime->env.site_dirs) {
        /* A library that was found through "$ORIGIN/.." has its real path. */
        const char *dir = path_within(path, *site) ? *site : path_real(arena, *site);
        if (!dir || !path_within(path, dir) || !path[strlen(dir)])
            continue;
        const char *name = path + strlen(dir) + 1;
        return path_join(arena, *site, str_slice(arena, name, strcspn(name, "/")));
    }
    return NULL;
}

static const char *default_jit_root(struct doctor *doctor, const char *torch)
{
    const struct strlist *env = &doctor->ctx->env;
    const char *cache = env_value(env, "XDG_CACHE_HOME"), *home = env_value(env, "HOME");
    if (version_compare(torch, "1.6") < 0)
        cache = env_value(env, "TMPDIR") ? env_value(env, "TMPDIR") : "/tmp";
    else if (!cache && home)
        cache = path_join(doctor->arena, home, ".cache");
    return cache ? path_join(doctor->arena, cache, "torch_extensions") : NULL;
}

struct strlist runtime_jit_dirs(struct doctor *doctor, const struct runtime *runtime)
{
    struct arena *arena = doctor->arena;
    struct strlist dirs = {0};
    const struct installed_framework *torch = pyenv_find(&runtime->env, PACKAGE_TORCH);
    const char *chosen = env_value(&doctor->ctx->env, "TORCH_EXTENSIONS_DIR");
    const char *root = !torch ? NULL : chosen ? chosen : default_jit_root(doctor, torch->version);
    if (!root)
        return dirs;
    root = path_absolute(arena, root);
    if (!chosen && version_compare(torch->version, "1.10") >= 0) {
        const char *level = str_format(arena, "py%s_%s%s", runtime->env.python,
                                       torch->cuda ? "cu" : "cpu", torch->cuda ? torch->cuda : "");
        root = path_join(arena, root, str_replace(arena, level, ".", ""));
    }
    struct strlist names = dir_names(arena, root, "*");
    FOR_EACH (name, &names)
        if (!str_matches_any("py[0-9]*_cu[0-9]* py[0-9]*_cpu", *name) &&
            path_is_dir(path_join(arena, root, *name)))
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

const char *module_python(struct arena *arena, const char *path)
{
    const char *tag = str_after(path_name(path), ".cpython-");
    size_t digits = tag ? strspn(tag, "0123456789") : 0;
    return digits >= 2 ? str_format(arena, "%c.%s", *tag, str_slice(arena, tag + 1, digits - 1))
                       : NULL;
}
