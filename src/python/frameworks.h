/* The frameworks and extensions that an environment holds. */
#pragma once

#include "python/built_for.h"

struct installed_framework {
    const struct package *package; /* A framework or an extension. */
    const struct package *extends; /* The framework that an extension is built on, or NULL. */
    const char *distribution;      /* The name under which it was installed. */
    const char *version;           /* Without a +tag, but with any suffix: "2.6.0.dev20241001". */
    const struct build *row;       /* NULL unless it is an official build. */
    const char *build;             /* That row's name, such as "cu121". */
    /* The major.minor it was built with; NULL if it uses none. Only the major if the catalog lacks
     * the build and its files say no more. */
    const char *cuda;
    const char *dir; /* Its package folder. */
    bool from_conda, cpu_only;
    bool brings_cuda;       /* Its CUDA libraries are in the wheel or in the environment. */
    struct built_for built; /* What an extension says of itself. */
    /* It may be a build that no row describes, so the rows of its release say nothing
     * against it. */
    bool beyond_rows;
};

struct python_env {
    const char *prefix;
    const char *python;       /* major.minor */
    struct strlist site_dirs; /* In the order in which Python searches them. */
    struct {
        VEC_OF(struct installed_framework);
    } frameworks;
};

/* NULL if it is not installed. */
const struct installed_framework *python_env_find(const struct python_env *env,
                                                  const struct package *package);
const struct installed_framework *python_env_named(const struct python_env *env, const char *name);
/* "torch 2.4.1" */
const char *installed_title(struct arena *arena, const struct installed_framework *wheel);
