/* Text that stays text in a line of sh. */
#pragma once

#include "base/str.h"

/* `word` as one word of sh, quoted only if it needs to be. */
const char *sh_quote(struct arena *arena, const char *word);
/* The words, each quoted, as one command line. */
const char *sh_join(struct arena *arena, const struct strlist *words);
