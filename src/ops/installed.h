/* A switch installs no framework, so those of a stack may not be the ones that Python imports. */
#pragma once

#include "python/environment.h"
#include "solve/request.h"

/* `python` may be NULL in all of these. */

/* Whether the package is one that pip installs, and whose installed copy can be read. */
bool is_python_package(const struct stack_package *item);
bool is_installed_in(const struct python_env *python, const struct stack_package *item);
/* Narrows the specs to the installed frameworks that they name and allow. Says whether it did. */
bool narrow_to_installed(struct arena *arena, struct catalog *catalog,
                         const struct python_env *python, struct specs *specs);
/* Marks each framework that is not installed, in its row and by a note. Says whether there
 * is one. */
bool mark_not_installed(struct arena *arena, const struct python_env *python, struct stack *stack);

enum strictness { SOLVES_AT_ALL, SOLVES_ON_HOSTS, SOLVES_ON_DISK };

/* For specs that an environment stands for: takes out, with a note, each extension that leaves its
 * framework no stack. A process can hold two CUDAs where a stack cannot, and a switch is still of
 * use beside an extension that this machine cannot run. */
void pass_over_unsolvable(struct arena *arena, struct catalog *catalog, enum strictness strictness,
                          struct request *request, struct notes *notes);
