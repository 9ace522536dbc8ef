#pragma once

#include "solve/problem.h"

/* The pip command for one framework of a selection, its companions included. */
struct pip_command pip_command_for(const struct problem *problem, const struct selection *selection,
                                   enum package framework);
