/* Python environments, read from their files. Nothing in one is run or imported. */
#pragma once

#include "model/stack.h"
#include "pyenv/frameworks.h"

/* Reads the environment in `prefix`. False if that folder is not one. */
bool pyenv_read(const struct context *ctx, struct catalog *catalog, const char *prefix,
                struct pyenv *env);
/* Reads the one that `python` would run in. False if there is none. */
bool pyenv_read_active(const struct context *ctx, struct catalog *catalog, struct pyenv *env);

/* Appends the specs that its GPU frameworks stand for, and notes on what was passed over. */
void pyenv_specs(struct arena *arena, struct catalog *catalog, const struct pyenv *env,
                 struct specs *specs, struct notes *notes);
