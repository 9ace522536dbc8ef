/* --help, and the wording that it shares with the manual. */
#pragma once

#include "cli/cli.h"

struct command_list {
    VEC_OF(const struct command *);
};

extern const char *const section_titles[SECTION_COUNT];

/* Without the hidden ones. */
struct command_list section_commands(struct arena *arena, enum section section);
const char *command_usage(struct arena *arena, const struct command *command);
/* "-r, --requirement FILE" */
const char *option_usage(struct arena *arena, const struct cli_option *option);
const char *option_help(struct arena *arena, const struct cli_option *option);

void help_print_overview(struct arena *arena);
void help_print_command(struct arena *arena, const struct command *command);
