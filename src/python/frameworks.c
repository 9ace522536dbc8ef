#include "python/frameworks.h"

const struct installed_framework *python_env_find(const struct python_env *env,
                                                  const struct package *package)
{
    FOR_EACH (framework, &env->frameworks)
        if (framework->package == package)
            return framework;
    return NULL;
}

const struct installed_framework *python_env_named(const struct python_env *env, const char *name)
{
    FOR_EACH (framework, &env->frameworks)
        if (package_is(framework->package, name))
            return framework;
    return NULL;
}

const char *installed_title(struct arena *arena, const struct installed_framework *wheel)
{
    return str_format(arena, "%s %s", package_title(wheel->package),
                      str_printable(arena, wheel->version));
}
