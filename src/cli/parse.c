#include "base/typo.h"
#include "cli/cli.h"

#include <string.h>

const struct cli_option json_options[] = {{.name = "--json", .help = "print the result as JSON"},
                                          {0}};

struct cli_options command_options(struct arena *arena, const struct command *command)
{
    struct cli_options all = {0};
    for (size_t i = 0; i < MOST_OPTION_GROUPS; i++)
        for (const struct cli_option *option = command->options[i]; option && option->name;
             option++)
            VEC_PUSH(arena, &all, option);
    return all;
}

static struct error *misuse(const struct cli *cli, const char *problem)
{
    return error_hint(cli->arena, error_new(cli->arena, ERROR_INPUT, "%s", problem),
                      "see cudaenv %s --help", cli->command->name);
}

static struct error *find_option(const struct cli *cli, const char *name,
                                 const struct cli_option **found)
{
    struct cli_options options = command_options(cli->arena, cli->command);
    struct strlist names = {0};
    FOR_EACH (option, &options) {
        *found = *option;
        if (str_eq(name, (*option)->name) || str_eq(name, (*option)->short_name))
            return NULL;
        strlist_push(cli->arena, &names, (*option)->name);
    }
    struct error *error =
        misuse(cli, str_format(cli->arena, "%s has no option %s", cli->command->name,
                               str_printable(cli->arena, name)));
    const char *closest = typo_closest(name, &names);
    return closest ? error_hint(cli->arena, error, "did you mean %s?", closest) : error;
}

/* Reads the option at `*next`, and its value. */
static struct error *parse_option(struct cli *cli, const struct strlist *arguments, size_t *next)
{
    struct arena *arena = cli->arena;
    const char *argument = arguments->items[(*next)++];
    const char *name = str_slice(arena, argument, strcspn(argument, "="));
    struct cli_given given = {.value = str_after(argument, "=")};
    TRY(find_option(cli, name, &given.option));
    const struct cli_option *option = given.option;
    if (!option->value && given.value)
        return misuse(cli, str_format(arena, "%s takes no value", name));
    if (option->value && !given.value && *next < arguments->count &&
        !str_starts(arguments->items[*next], "--"))
        given.value = arguments->items[(*next)++];
    if (option->value && (!given.value || !*given.value))
        return misuse(cli, str_format(arena, "%s needs a value", name));
    if (option->value && !option->repeatable && cli_flag(cli, option->name))
        return misuse(cli, str_format(arena, "%s is given twice", name));
    struct strlist choices = str_split(arena, option->choices, " ");
    if (choices.count && given.value && !strlist_has(&choices, given.value))
        return misuse(cli, str_format(arena, "%s takes %s, not '%s'", name,
                                      strlist_prose(arena, &choices, "or"),
                                      str_printable(arena, given.value)));
    VEC_PUSH(arena, &cli->given, given);
    return NULL;
}

struct error *cli_parse(struct cli *cli, const struct strlist *arguments)
{
    const struct command *command = cli->command;
    struct strlist *plain = &cli->operands;
    bool options_ended = false;
    for (size_t next = 0; next < arguments->count;) {
        const char *argument = arguments->items[next];
        if (options_ended || *argument != '-' || str_eq(argument, "-")) {
            strlist_push(cli->arena, plain, arguments->items[next++]);
        } else if (str_eq(argument, "--")) {
            options_ended = true;
            plain = command->runs_command ? &cli->trailing : plain;
            next++;
        } else {
            TRY(parse_option(cli, arguments, &next));
        }
    }
    if (cli->operands.count < (size_t)command->least_operands ||
        (command->runs_command && !cli->trailing.count))
        return misuse(cli, str_format(cli->arena, "%s needs %s", command->name, command->operands));
    if (command->most_operands != ANY_NUMBER &&
        cli->operands.count > (size_t)command->most_operands)
        return misuse(cli, str_format(cli->arena, "unexpected argument '%s'",
                                      str_printable(cli->arena,
                                                    cli->operands.items[command->most_operands])));
    return NULL;
}

struct strlist cli_values(const struct cli *cli, const char *name)
{
    struct strlist values = {0};
    FOR_EACH (given, &cli->given)
        if (str_eq(given->option->name, name))
            strlist_push(cli->arena, &values, given->value);
    return values;
}

bool cli_flag(const struct cli *cli, const char *name)
{
    return cli_values(cli, name).count;
}

const char *cli_value(const struct cli *cli, const char *name)
{
    struct strlist values = cli_values(cli, name);
    return values.count ? values.items[0] : NULL;
}
