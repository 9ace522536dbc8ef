/* "Did you mean". */
#pragma once

#include "base/str.h"

/* The candidate that `typed` is most likely a typo of, or NULL if none is close. */
const char *typo_closest(const char *typed, const struct strlist *candidates);
