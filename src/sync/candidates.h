/* The stacks and Pythons to try, best first. */
#pragma once

#include "sync/session.h"

/* The solver's answer for the hosts, or NULL. */
struct stack *stack_for(const struct sync *sync, struct specs specs);
struct stack *stack_with_python(const struct sync *sync, const struct specs *specs,
                                const char *series);

/* Adds as much of the lock's stack, or else the environment's, as still holds. */
struct specs specs_with_earlier(const struct sync *sync, const struct specs *specs);
/* The spec of the newest wheel of this package that suits and needs no maker's site. False if there
 * is none. */
bool spec_without_site(const struct sync *sync, const struct specs *specs,
                       const struct package *wheel, struct spec *spec);
/* After a build that the framework's headers stopped for its C++ standard: limits the request to
 * the releases before that standard. False if that is not the complaint, or leaves no
 * other stack. */
bool request_older_standard(struct sync *sync, const struct stack *stack,
                            const struct package *framework, const char *complaint);
/* The series that solve. First come those that give the best wheels; among them that of
 * .python-version, the lock or the environment, and then those on disk. */
struct strlist python_candidates(const struct sync *sync, const struct specs *specs);
