/* The compatibility rules of docs/compatibility.md. The search, the notes and the refusals all
 * ask these same functions. */
#pragma once

#include "solve/problem.h"

/* Worst first, which is the order in which the search avoids them. */
enum caveat {
    CAVEAT_PTX_JIT,
    CAVEAT_UNVERIFIED,
    CAVEAT_MINOR_MISMATCH,
    CAVEAT_MINOR_COMPAT,
    CAVEAT_COUNT
};

/* Starts as `{.problem = problem}`, and gathers the outcome of any number of checks. */
struct verdict {
    const struct problem *problem;
    bool refused;
    unsigned caveats; /* One bit for each. */
    /* Set these to get the words too. An objection's code is what it is about. */
    struct notes *notes, *objections;
};

/* Each returns whether the verdict still stands unrefused. */
bool check_hosts(struct verdict *verdict);
bool check_toolkit(struct verdict *verdict, const struct toolkit *toolkit);
bool check_build(struct verdict *verdict, const struct build *build);
bool check_build_with_toolkit(struct verdict *verdict, const struct build *build,
                              const struct toolkit *toolkit);
bool check_component(struct verdict *verdict, const struct component *component);
bool check_component_with_toolkit(struct verdict *verdict, const struct component *component,
                                  const struct toolkit *toolkit);
bool check_component_with_build(struct verdict *verdict, const struct component *component,
                                const struct build *build);

/* The parts of that last check, for the search: many builds share one limit. It is NULL if the
 * build has no say. */
const char *build_asks_of(const struct build *build, enum package component);
bool component_meets(const struct component *component, const char *limit);
bool check_limit_of_build(struct verdict *verdict, const struct build *build,
                          enum package component);

/* Equal for two toolkits, or two components, that the rules between packages cannot tell apart. */
uint64_t toolkit_traits(const struct problem *problem, const struct toolkit *toolkit);
uint64_t component_traits(const struct component *component);

/* Minor releases between the toolkit and the nearest one that the build is meant for. */
int minor_distance(const struct build *build, const struct toolkit *toolkit);
