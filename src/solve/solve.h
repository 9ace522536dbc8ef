/* Finds the best stack for a request, or says why there is none. Does no I/O. */
#pragma once

#include "catalog/catalog.h"
#include "model/stack.h"
#include "solve/request.h"

/* NULL if there is none. */
struct stack *solve(struct arena *arena, struct catalog *catalog, const struct request *request);

/* For a request that `solve` found no stack for. */
struct refusal solve_refusal(struct arena *arena, struct catalog *catalog,
                             const struct request *request);

/* If the stack has compatibility notes and an older framework release would have none, adds the
 * note `older-release` that names it. */
void solve_note_older_release(struct arena *arena, struct catalog *catalog,
                              const struct request *request, struct stack *stack);
