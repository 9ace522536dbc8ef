/* Which releases of each wheel a round can still use. It tells from versions alone, which spares
 * reading the rows of the others and of all that those require. */
#pragma once

#include "solve/question.h"

void reach_start(struct question *question);
/* Every stack of this round has one of the builds that are on offer from this shelf. */
void reach_narrow(struct question *question, const struct shelf *shelf);

/* False if the build, or each of the release that has this origin, requires a release that is out
 * of reach. */
bool reach_allows_build(struct question *question, const struct build *build);
bool reach_allows_release(struct question *question, struct shelf *shelf, size_t release,
                          enum origin origin);
