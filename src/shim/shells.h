/* The shells' languages. Each has activate.*, runtime.* and hook*.* in shims/. */
#pragma once

#include "base/context.h"
#include "shim/changes.h"
#include "shim/shim.h"

#define SHELL_NAMES "bash zsh sh fish tcsh"

struct shell {
    const char *names;     /* The shells that speak it. */
    const char *extension; /* Of its templates. */
    const char *script;    /* In an activation's folder. */
    const char *source;    /* The command that reads a script. */
    /* These set a variable: NAME is replaced, and the value follows. */
    const char *assign, *export;
    const char *(*quote)(struct arena *arena, const char *word);
    /* Adds to a condition that two quoted paths lead to one file. */
    void (*require_same)(struct buf *condition, const char *first, const char *second);
    const char *own_place; /* The variable that the activation template sets, as a word's start. */
    /* tcsh has no functions, and its `eval` takes a single line. */
    bool is_csh;
};

struct shells {
    const struct shell *items;
    size_t count;
};

extern const struct shells all_shells;

/* By a shell's name or path. Anything unknown, and NULL, speaks sh. */
const struct shell *shell_find(const char *name);
/* The name of its file in shims/, such as "hook.fish". */
const char *shell_template(struct arena *arena, const struct shell *shell, const char *stem);
/* This program as one word, even in code that `eval` takes without quotes. */
const char *shell_program(const struct context *ctx, const struct shell *shell);
/* Code that makes the changes, unless the shim is no longer what it was; then it says so
 * and fails. */
const char *shell_activation(const struct context *ctx, const struct shell *shell,
                             const struct shim *shim, const struct changes *changes);
/* A script that undoes whatever is active. */
const char *shell_deactivation(struct arena *arena, const struct shell *shell);
/* The same on one line, which `eval` takes with or without quotes. */
const char *shell_deactivation_line(const struct context *ctx, const struct shell *shell);
/* Code that only defines cudaenv_deactivate. */
const char *shell_deactivate_definition(struct arena *arena, const struct shell *shell);
const char *shell_source(struct arena *arena, const struct shell *shell,
                         const char *activation_dir);
const char *shell_assignment(struct arena *arena, const struct shell *shell, const char *name,
                             const char *value);
const char *shell_export(struct arena *arena, const struct shell *shell, const char *name,
                         const char *value);
