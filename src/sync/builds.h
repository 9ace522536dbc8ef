/* Builds the sources against the wheels that are installed. */
#pragma once

#include "sync/toolkit.h"

/* `plans_again` is set, and the rest are left, when a build turns out to need what the
 * plan lacks. */
MUST_CHECK struct error *builds_run(struct sync *sync, const struct attempt *attempt,
                                    const struct switch_plan *toolkit, bool *plans_again);
