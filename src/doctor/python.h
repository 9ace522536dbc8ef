/* What a Python process has loaded by the time that it imports an extension. */
#pragma once

#include "doctor/session.h"
#include "pyenv/pyenv.h"

/* The process after `import torch`, or another framework. */
struct framework {
    const struct installed_framework *installed;
    const struct build *build; /* NULL unless it is an official one. */
    const char *title;         /* "torch 1.6.0" */
    struct range cuda;         /* The releases that it is meant for; open for a CPU build. */
    struct image image;
    struct objects entries; /* The files that the import opens. */
    bool checked;
};

struct runtime {
    struct pyenv env;
    bool is_conda;
    struct image interpreter;
    struct strlist cuda_dirs; /* Where the environment keeps its own copies of CUDA's libraries. */
    struct framework *frameworks[PACKAGE_COUNT];
};

/* These give NULL where there is no environment. */
struct runtime *runtime_at(struct doctor *doctor, const char *prefix);
struct runtime *runtime_active(struct doctor *doctor);
/* The one whose site-packages, or whose conda libraries, hold `path`. */
struct runtime *runtime_around(struct doctor *doctor, const char *path);

/* Makes this the one that runtime_active gives. */
void runtime_choose(struct doctor *doctor, struct runtime *runtime);

/* NULL if it is not installed. `runtime` may be NULL. */
struct framework *runtime_framework(struct doctor *doctor, struct runtime *runtime,
                                    enum package package);
/* "torch 1.6.0 for CUDA 10.2" */
const char *framework_description(struct doctor *doctor, const struct framework *framework);
/* The entry of site-packages that holds `path`, as a path; or NULL. `runtime` may be NULL. */
const char *runtime_package_dir(struct arena *arena, const struct runtime *runtime,
                                const char *path);
/* The folders where torch keeps the extensions that it has compiled for this environment. */
struct strlist runtime_jit_dirs(struct doctor *doctor, const struct runtime *runtime);

/* These give the framework that something is a part of, or PACKAGE_COUNT. */
enum package framework_of_path(struct arena *arena, const struct runtime *runtime,
                               const char *path);
enum package framework_of_library(const struct doctor *doctor, const char *name);
enum package framework_of_symbol(const struct doctor *doctor, const char *symbol);
/* Whether the symbol is the framework's, or of a library that it builds into itself. */
bool framework_would_export(const struct doctor *doctor, enum package framework,
                            const char *symbol);

bool is_python_symbol(const char *symbol);
bool is_python_module(struct arena *arena, const struct elf_file *file, const char *path);
/* The Python that a module's name is tagged for, such as "3.8"; or NULL. */
const char *module_python(struct arena *arena, const char *path);
