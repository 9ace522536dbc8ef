/* What the name of a wheel, or the page that it comes from, says about torch and CUDA. */
#pragma once

#include "project/demand.h"
#include "project/resolution.h"

/* Picks out the listed lines that may say something. */
MUST_CHECK struct error *evidence_gather(struct reader *reader);
/* Adds the specs that they ask for, and a conflict for each that no build of the
 * framework meets. */
void evidence_apply(struct reader *reader, const struct view *view, const struct demands *demands,
                    struct resolution *resolution);
