/* Shows what a sync is about to do. */
#pragma once

#include "cli/cli.h"
#include "sync/sync.h"

/* A line for each step that fetches, builds or replaces something. None if there is no
 * such step. */
struct strlist sync_plan_lines(const struct cli *cli, const struct sync *sync,
                               const struct sync_plan *plan);
/* The same steps, each with its name and size. */
json_t *sync_plan_json(const struct sync_plan *plan);
