/* Packages that open a library by name as they run, so that no table of their files shows it. */
#pragma once

#include "doctor/session.h"

void check_bitsandbytes(struct doctor *doctor, struct interpreter *interpreter);
void check_ctranslate2(struct doctor *doctor, struct interpreter *interpreter);
