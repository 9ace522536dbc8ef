/* The one maker of fixes, for `doctor` and `explain`. The solver chooses every version, and a
 * command names only what some source can supply. */
#pragma once

#include "model/host.h"
#include "model/stack.h"
#include "python/frameworks.h"

/* Starts with its first three fields. For another machine, the next two stay empty. */
struct cure_maker {
    const struct context *ctx;
    struct catalog *catalog;
    const struct hosts *hosts;
    struct installations installations;
    struct strlist host_flags;      /* "--gpu", "A100": they are repeated in our own commands. */
    struct strlist framework_lines; /* Those made so far that replace a framework. */
    struct map switches;            /* Each is worked out once. */
};

/* With no commands there is no such cure, or none that a shell can carry out. */
struct cure {
    const char *text;        /* For people. A cure that has no commands may have none. */
    struct strlist commands; /* As a finding has them. */
};

/* "GOAL: TEXT", with the same commands. */
struct cure cure_for(struct arena *arena, const char *goal, struct cure cure);
/* One after the other. Either may be empty. */
struct cure cure_then(struct arena *arena, struct cure first, struct cure second);
/* A cure that is just these lines. It has only words if one of them holds a newline. */
struct cure cure_of_lines(struct arena *arena, struct strlist lines);

/* stacks.c */

enum switch_purpose {
    SWITCH_TO_RUN,     /* The stack's libraries go on the loader's path unless they would clash. */
    SWITCH_TO_LOAD,    /* They go there even beside a framework that brings its own. */
    SWITCH_TO_COMPILE, /* The toolkit must have nvcc, and a GCC is got if none suits. */
};

/* Switches the shell to a stack with these specs: one on disk, or else one that is installed
 * first. Empty if none suits the hosts, or no source has what it lacks. Wheels among the specs
 * only steer the choice. */
struct cure cure_switch(struct cure_maker *maker, const struct specs *specs,
                        enum switch_purpose purpose);
/* The same after `goal`. Where there is no such stack, the text says how to learn why. */
struct cure cure_switch_for(struct cure_maker *maker, const char *goal, const struct specs *specs,
                            enum switch_purpose purpose);

/* Without the solver, for a stack that is known to be on disk. `libs` is the value of --libs, or
 * NULL. */
struct cure cure_switch_exactly(const struct cure_maker *maker, const struct specs *specs,
                                const char *libs);
/* Undoes the shell's switch. */
struct cure cure_leave_stack(const struct cure_maker *maker);
/* Runs `words` with an nvcc and a GCC that suit the specs, and leaves the shell as it is. Empty if
 * there is none to be had. `env` may be NULL. */
struct cure cure_compiling(struct cure_maker *maker, const struct python_env *env,
                           const struct specs *specs, const struct strlist *words);

/* wheels.c. `env` may be NULL, or have no prefix if only a log tells of it; the lines are then
 * for `python -m pip`. */

/* The best stack with these specs for the hosts and the environment's Python, or NULL. */
const struct stack *cure_solve(struct cure_maker *maker, const struct python_env *env,
                               const struct specs *specs);
/* Turns the environment's wheels into the stack's, leaving alone what is right already. `broken`,
 * which may be NULL, is installed again even so. Empty for a NULL stack. */
struct cure cure_wheels_anew(struct cure_maker *maker, const struct python_env *env,
                             const struct stack *stack, const struct package *broken);
struct cure cure_wheels(struct cure_maker *maker, const struct python_env *env,
                        const struct stack *stack);

/* installing.c */

/* `requirements` and `options` are pip's. */
struct cure cure_install(struct cure_maker *maker, const struct python_env *env,
                         struct strlist requirements, struct strlist options);
struct cure cure_uninstall(struct cure_maker *maker, const struct python_env *env,
                           struct strlist distributions);
/* cure_install for what must be compiled. `variables` are NAME=VALUE, and with no `toolkit` it gets
 * no nvcc. */
struct cure cure_build(struct cure_maker *maker, const struct python_env *env,
                       const struct specs *toolkit, struct strlist variables,
                       struct strlist requirements, struct strlist options);
/* For a package of the conda environment in `prefix`. Only words if PATH has no such tool. */
struct cure cure_conda_install(struct cure_maker *maker, const char *prefix, struct strlist specs);

/* frameworks.c. These need an `env`. Each text starts with what is installed, as in "torch 1.7.1
 * for CUDA 11.0: ...". A framework's extensions move with it, and keep their releases if
 * they can. */

enum reach { SAME_RELEASE, NEXT_MINOR, ANY_RELEASE };

/* The nearest build of a framework, or of an extension of none, that suits the hosts and `cuda`. */
struct cure cure_other_build(struct cure_maker *maker, const struct python_env *env,
                             const struct installed_framework *wheel, struct range cuda,
                             enum reach reach);
/* The framework that a distribution says that it was built for. Empty if it does not say, or if
 * another distribution asks for the present one. */
struct cure cure_framework_for(struct cure_maker *maker, const struct python_env *env,
                               const struct built_for *built);
/* A build of an extension that goes with the installed framework; the text is only the commands. */
struct cure cure_extension_build(struct cure_maker *maker, const struct python_env *env,
                                 const struct installed_framework *extension);
/* The framework that the rows of an extension's release ask for. */
struct cure cure_framework_around(struct cure_maker *maker, const struct python_env *env,
                                  const struct installed_framework *extension);

/* reinstall.c */

/* What a file that is in the way is renamed with. */
#define SET_ASIDE_SUFFIX ".off"

/* What pip takes to get an installed distribution again; no requirements if that is unknown. */
struct source_of {
    struct strlist requirements, options;
};

struct source_of cure_source_of(struct cure_maker *maker, const struct python_env *env,
                                const struct record *dist);
/* Installs just that, over whatever is there. */
struct cure cure_reinstall(struct cure_maker *maker, const struct python_env *env,
                           struct source_of source);
/* The stack of exactly this build, whatever the hosts; NULL unless it is an official wheel. */
const struct stack *cure_own_stack(struct cure_maker *maker, const struct python_env *env,
                                   const struct installed_framework *wheel);

/* rebuild.c */

/* Compiles a distribution again from where it came, against the installed `framework`. Empty unless
 * it was compiled here, from a source that is still there. */
struct cure cure_rebuild(struct cure_maker *maker, const struct python_env *env,
                         const struct record *dist, const struct installed_framework *framework,
                         struct strlist variables);
