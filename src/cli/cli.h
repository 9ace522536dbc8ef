/* The command table. Parsing, --help and the manual all read it, so they cannot disagree. */
#pragma once

#include "base/context.h"
#include "catalog/catalog.h"

struct cli_option {
    const char *name;  /* "--gpu" */
    const char *value; /* "GPU", or NULL for a flag. */
    const char *help;
    const char *short_name; /* "-r", or NULL. */
    const char *choices;    /* Space-separated, if the value is one of a few. */
    bool repeatable;
};

/* How --help groups the commands. */
enum section {
    SECTION_CHOOSE,
    SECTION_SWITCH,
    SECTION_DIAGNOSE,
    SECTION_MANAGE,
    SECTION_SHELL,
    SECTION_COUNT
};

enum { MOST_OPTION_GROUPS = 6, ANY_NUMBER = -1, EXIT_OWN_FAILURE = 125 };

struct cli;

/* src/cli/cmd_NAME.c defines `const struct command cmd_NAME`, and the build lists it. */
struct command {
    const char *name;
    enum section section;
    const char *operands;        /* "[SPEC...]" */
    const char *operand_choices; /* Space-separated words for completion, or NULL. */
    const char *summary;         /* One line. */
    const char *details;         /* More for --help, or NULL. */
    /* Each group ends with a zeroed option. */
    const struct cli_option *options[MOST_OPTION_GROUPS];
    int least_operands, most_operands;
    bool needs_catalog;
    bool runs_command; /* What follows "--" is a command, and our own failures exit with 125. */
    bool hidden;
    struct error *(*run)(struct cli *cli);
};

struct cli_given {
    const struct cli_option *option;
    const char *value;
};

struct cli {
    struct arena *arena;
    struct context *ctx;
    struct catalog *catalog;
    const struct command *command;
    struct strlist operands, trailing;
    struct {
        VEC_OF(struct cli_given);
    } given;
    struct {
        const char *shell, *previous; /* NULL unless the shell hook runs us. */
    } hook;
    bool json;
    int status; /* The exit status when `run` returns no error: 1 after printing a "no". */
};

/* NULL-terminated. */
extern const struct command *const commands[];
extern const struct cli_option json_options[];

/* Reads the arguments after the command's name. */
MUST_CHECK struct error *cli_parse(struct cli *cli, const struct strlist *arguments);
bool cli_flag(const struct cli *cli, const char *name);
/* NULL if the option was not given. */
const char *cli_value(const struct cli *cli, const char *name);
struct strlist cli_values(const struct cli *cli, const char *name);

struct cli_options {
    VEC_OF(const struct cli_option *);
};

struct cli_options command_options(struct arena *arena, const struct command *command);
