/* Working on one GPU, which other people's jobs may be using. */
#pragma once

#include "probe/probe.h"

/* Makes the GPU's primary context current. It is the one that cudart uses, and lasts until
 * we end. */
MUST_CHECK struct error *context_enter(struct probe *probe, int ordinal);
/* The math libraries have no error of their own for a GPU too full to start on. After one of their
 * calls has failed, this looks at the current GPU's memory. */
void context_note_shortage(struct probe *probe);
