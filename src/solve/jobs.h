/* Turns a round into libsolv's jobs: its choices, its known breaks and its preferences. */
#pragma once

#include "solve/question.h"

/* Whether the options on offer hold a stack. With `prefer`, the answer is the best of them, as far
 * as that does not depend on the wheels' stages. `taken` gets one option for each shelf,
 * or NULL. */
bool jobs_solve(struct question *question, bool prefer, struct option **taken);
