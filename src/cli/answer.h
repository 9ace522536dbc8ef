/* Prints the solver's answers. */
#pragma once

#include "base/json.h"
#include "cli/cli.h"
#include "model/stack.h"

void print_refusal(const struct cli *cli, const struct refusal *refusal);
void print_packages(const struct cli *cli, const struct stack *stack);
/* On stderr. */
void print_notes(const struct cli *cli, const struct notes *notes);
/* `cudaenv COMMAND SPEC...`, with the host flags that were given if `with_host`. */
const char *command_line(const struct cli *cli, const char *command, const struct specs *specs,
                         bool with_host);

/* `solve --json`'s object. */
json_t *stack_json(const struct cli *cli, const struct stack *stack);
json_t *notes_json(const struct notes *notes);
