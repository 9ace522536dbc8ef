/* The exact files that one installation is made of. The store's records and lock files
 * hold these. */
#pragma once

#include "base/json.h"
#include "model/spec.h"

#define SOURCE_NAMES "nvidia conda"

struct recipe_file {
    const char *name;
    const char *sha256; /* NULL while none is published and none has been seen. */
    long long size;     /* Zero if it is unknown. */
    const char *url;    /* Never stored. */
};

struct recipe_files {
    VEC_OF(struct recipe_file);
};

struct recipe {
    const struct package *package;
    const char *version, *source;
    const char *built_for; /* cuDNN and NCCL: "10.2" or "12.x". */
    bool minimal;
    struct recipe_files files; /* By name. */
};

struct recipes {
    VEC_OF(struct recipe);
};

/* Whether `name` is safe as a file's name, in an address and as a program's argument. */
bool recipe_name_valid(const char *name);
bool sha256_valid(const char *text);

void recipe_sort_files(struct arena *arena, struct recipe *recipe);
struct recipe_file *recipe_find_file(const struct recipe *recipe, const char *name);
long long recipe_bytes(const struct recipe *recipe);
/* "CUDA 12.4.1" */
const char *recipe_title(struct arena *arena, const struct recipe *recipe);
/* Compares checksums where both are known. */
bool recipe_same_files(const struct recipe *left, const struct recipe *right);

json_t *recipe_to_json(const struct recipe *recipe);
/* A lock file may come from anyone, so errors name the key at fault and never its value. */
MUST_CHECK struct error *recipe_from_json(struct arena *arena, const json_t *object,
                                          struct recipe *recipe);
