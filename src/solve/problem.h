/* The candidates that a request's specs allow, best first. No compatibility rule is applied here.
 */
#pragma once

#include "catalog/catalog.h"
#include "model/stack.h"
#include "solve/request.h"

struct toolkit {
    const char *version;
    const struct cuda_release *release;
    const struct installation *installation;
};

/* A cuDNN, an NCCL, a GCC or a Python. */
struct component {
    enum package package;
    const char *version;
    const char *cuda; /* What a library was built for; NULL if unknown. */
    int sm_min;
    const char *unsure;
    const struct installation *installation;
};

struct components {
    VEC_OF(struct component);
};

struct build_list {
    VEC_OF(const struct build *);
};

struct problem {
    struct arena *arena;
    struct catalog *catalog;
    const struct request *request;
    bool wants[PACKAGE_COUNT]; /* A spec names it; a companion's spec counts for torch. */
    bool has_framework;
    const char *named_minor; /* "12.4", if the cuda specs allow only that. */
    struct build_list builds[PACKAGE_COUNT];
    struct {
        VEC_OF(struct toolkit);
    } toolkits;
};

/* NULL where the stack has no such package. */
struct selection {
    const struct build *builds[PACKAGE_COUNT];
    const struct toolkit *toolkit;
    const struct component *components[PACKAGE_COUNT];
};

struct problem *problem_load(struct arena *arena, struct catalog *catalog,
                             const struct request *request);
/* Loaded on demand, because most requests need no system cuDNN or NCCL. */
struct components problem_components(const struct problem *problem, enum package package);
/* The newest release of a companion that the specs allow beside this torch build, a verified one if
 * there is one; or NULL. */
const struct companion *problem_companion(const struct problem *problem, enum package package,
                                          const struct build *torch);
/* Whether two builds are equally preferred as far as their release goes. */
bool problem_same_release(const struct problem *problem, const struct build *left,
                          const struct build *right);

bool build_bundles(const struct build *build, enum package package);
/* The oldest cuDNN or NCCL that it takes from the system, or NULL if it takes none. */
const char *build_needs(const struct build *build, enum package library);
