/* Plans what to install for a request, and carries the plan out. */
#pragma once

#include "catalog/downloads.h"
#include "model/recipe.h"
#include "solve/solve.h"

enum install_goal {
    GOAL_USE,     /* Get all that the stack lacks. */
    GOAL_INSTALL, /* The same, but a GCC only by name, and a named toolkit with all
                   * its libraries. */
    GOAL_LOCK,    /* Name the files of every package, on disk or not. */
};

struct installer {
    const struct context *ctx;
    struct catalog *catalog;
    const struct hosts *hosts;
    enum install_goal goal;
    const char *from; /* NULL for the first source that has the package. */
    bool minimal;
    /* Says what is about to take a while. */
    void (*report)(const char *activity);
    struct notes notes;
};

struct install_step {
    struct recipe recipe;
    const char *folder; /* Its name in the store. */
    bool present;       /* The store has it already. */
    bool has_nvcc;
    const struct single_file *runfile; /* NULL unless the one file is an installer. */
    struct notes notes;
};

struct install_plan {
    struct {
        VEC_OF(struct install_step);
    } steps;
    /* The stack once the steps are done. NULL if the request is for a GCC alone. */
    const struct stack *stack;
    bool lacks_toolkit; /* Only cuda-compat was asked for, and there is no toolkit to switch to. */
};

/* Whether the specs need a toolkit, and so must solve before there can be a plan. */
bool install_needs_stack(const struct specs *specs);
/* If no source has a GCC for the stack's toolkit, notes that and returns true. */
bool install_note_no_gcc(struct arena *arena, struct catalog *catalog, const struct stack *stack,
                         struct notes *notes);
/* The CPU architecture that the hosts share. */
MUST_CHECK struct error *install_arch(const struct installer *installer, const char **arch);

/* `stack` is the solver's answer to `request`, or NULL if it needs none. Where a source lacks that
 * very release, the plan has the nearest one that also solves. Downloads only lists of files. */
MUST_CHECK struct error *install_plan(struct installer *installer, const struct request *request,
                                      const struct stack *stack, struct install_plan *plan);
/* For the stack that a switch would take, or else the best one. Empty if there is neither. */
MUST_CHECK struct error *install_plan_for_use(struct installer *installer,
                                              const struct request *request,
                                              struct install_plan *plan);
/* Finds the addresses of exactly these files. */
MUST_CHECK struct error *install_plan_recipes(struct installer *installer,
                                              const struct recipes *recipes,
                                              struct install_plan *plan);

/* Learns the checksums that nobody publishes, by downloading those files. */
MUST_CHECK struct error *install_learn_checksums(struct installer *installer,
                                                 struct install_plan *plan);
/* Installs every step that is not present; after an error, none. */
MUST_CHECK struct error *install_run(struct installer *installer, struct install_plan *plan);
