/* Choices among ordered options, solved by libsolv. Earlier choices get their earliest possible
 * option first, so the answer is the best one in that order. */
#pragma once

#include "base/arena.h"

struct sat;

struct option_ids {
    VEC_OF(int);
};

struct sat *sat_new(struct arena *arena);

/* At least one option of a choice is taken; of an exclusive one, exactly one. Exclusion costs
 * rules, so leave it out where a second option can satisfy nothing. */
int sat_choice(struct sat *sat, bool exclusive);
/* Adds an option, less wanted than the choice's earlier ones. `value` is the caller's. */
int sat_option(struct sat *sat, int choice, const void *value);
/* Taking `option` requires taking one of `any_of`. */
void sat_require(struct sat *sat, int option, const struct option_ids *any_of);

bool sat_solve(struct sat *sat);
/* The value of the option taken. */
const void *sat_chosen(const struct sat *sat, int choice);
