#include "doctor/variants.h"

#include "base/path.h"
#include "python/tags.h"

#include <string.h>

/* A package may ship one library for each CUDA, such as libx_cuda118.so and libx_cuda124.so, and
 * open the nearest. */
static bool is_for_other_cuda(struct arena *arena, const struct interpreter *interpreter,
                              const char *path)
{
    const char *name = path_name(path), *own = tag_cuda(arena, name), *cuda = NULL;
    if (!own || version_length(own) + (version_part(own, 0) > 9) < 2)
        return false;
    FOR_EACH (installed, &interpreter->env.frameworks)
        cuda = cuda ? cuda : installed->cuda;
    const char *start = str_slice(arena, name, strcspn(name, "0123456789"));
    struct strlist siblings = dir_names(arena, path_parent(arena, path), "*");
    struct built_for variants = {0};
    FOR_EACH (sibling, &siblings)
        if (str_starts(*sibling, start) && tag_cuda(arena, *sibling))
            strlist_add_new(arena, &variants.cudas, tag_cuda(arena, *sibling));
    versions_sort(arena, &variants.cudas);
    return variants.cudas.count > 1 && (!cuda || version_part(own, 0) != version_part(cuda, 0) ||
                                        !str_eq(own, built_for_cuda(&variants, cuda)));
}

/* The same for each release of torch, as in libx_torch24.so and libx_torch210.so. */
static bool is_for_other_torch(struct arena *arena, const struct interpreter *interpreter,
                               const char *path)
{
    const char *name = path_name(path), *number = str_after(name, "torch");
    while (number && !str_matches_any("[1-9][0-9]*", number))
        number = str_after(number, "torch");
    const struct installed_framework *torch =
        number ? python_env_named(&interpreter->env, "torch") : NULL;
    if (!torch)
        return false;
    const char *start = str_slice(arena, name, (size_t)(number - name)),
               *end = number + strspn(number, "0123456789"),
               *release = str_replace(arena, version_cut(arena, torch->version, 2), ".", "");
    if (str_eq(name, str_format(arena, "%s%s%s", start, release, end)))
        return false;
    struct strlist siblings = dir_names(arena, path_parent(arena, path), "*");
    FOR_EACH (sibling, &siblings)
        if (str_starts(*sibling, start) && str_ends(*sibling, end) && !str_eq(*sibling, name))
            return true;
    return false;
}

bool is_unused_variant(struct arena *arena, const struct interpreter *interpreter, const char *path)
{
    const char *python = module_python(arena, path);
    return (python && !str_eq(python, interpreter->env.python)) ||
           is_for_other_cuda(arena, interpreter, path) ||
           is_for_other_torch(arena, interpreter, path);
}
