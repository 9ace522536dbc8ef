/* Finds the best candidates that obey every rule. */
#pragma once

#include "solve/problem.h"

enum goal { GOAL_BEST, GOAL_BEST_WITHOUT_CAVEATS, GOAL_ANY };

bool search(const struct problem *problem, enum goal goal, struct selection *selection);

/* Whether the request has any stack. Keeps no memory. */
bool request_is_solvable(struct catalog *catalog, const struct request *request);
