#include "doctor/jit_cache.h"

#include "base/env.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"

#include <string.h>

enum { MOST_RECIPE_BYTES = 256 * 1024 };

static bool holds_only_products(struct arena *arena, const char *dir)
{
    struct strlist names;
    if (!dir_list(arena, dir, "*", &names))
        return false;
    FOR_EACH (name, &names)
        if (!str_matches_any("*.so *.o *.o.d build.ninja .ninja_* lock", *name) ||
            path_is_dir(path_join(arena, dir, *name)))
            return false;
    return true;
}

/* A second build in one process is NAME_v1.so. */
static bool is_named_after_folder(struct arena *arena, const char *path)
{
    const char *name = path_name(path), *folder = path_name(path_parent(arena, path));
    return str_starts(name, folder) && str_matches_any(".so _v[0-9]*.so", name + strlen(folder));
}

static bool is_alone_in_own_folder(struct arena *arena, const char *path)
{
    return is_named_after_folder(arena, path) &&
           holds_only_products(arena, path_parent(arena, path));
}

static const char *recipe_beside(struct arena *arena, const char *path)
{
    return file_head(arena, path_join(arena, path_parent(arena, path), "build.ninja"),
                     MOST_RECIPE_BYTES);
}

static bool has_torch_recipe(struct arena *arena, const char *path)
{
    return str_eq(strchr(path_name(path), '.'), ".so") &&
           str_after(recipe_beside(arena, path), "-DTORCH_EXTENSION_NAME=");
}

/* Any other object file is the user's, and may have no source. */
static void add_compiled_objects(struct arena *arena, const char *path, struct strlist *files)
{
    const char *dir = path_parent(arena, path), *recipe = recipe_beside(arena, path);
    struct strlist objects = dir_names(arena, dir, "*.o");
    FOR_EACH (object, &objects)
        if (str_after(recipe,
                      str_format(arena, "\nbuild %s:", str_replace(arena, *object, " ", "$ "))))
            strlist_push(arena, files, path_join(arena, dir, *object));
}

bool in_jit_cache(struct doctor *doctor, const char *path)
{
    struct arena *arena = doctor->arena;
    const char *chosen = env_value(&doctor->ctx->env, "TORCH_EXTENSIONS_DIR");
    if (strstr(path, "/.cache/torch_extensions/"))
        return true;
    return (strstr(path, "/torch_extensions/") ||
            (chosen && path_within(path, path_absolute(arena, chosen)))) &&
           (has_torch_recipe(arena, path) || is_alone_in_own_folder(arena, path));
}

/* The object files go too, or torch would link them again as they are. */
struct cure fix_cached(struct doctor *doctor, const char *path)
{
    struct arena *arena = doctor->arena;
    const char *dir = path_parent(arena, path);
    struct strlist words = strlist_of(arena, "rm", "-r", dir, NULL);
    if (!is_alone_in_own_folder(arena, path)) {
        words = strlist_of(arena, "rm", "-f", path, NULL);
        add_compiled_objects(arena, path, &words);
    }
    return cure_for(arena, "delete the cached build, and torch will compile it again",
                    cure_of_lines(arena, strlist_of(arena, sh_join(arena, &words), NULL)));
}
