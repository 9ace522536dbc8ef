#include "cli/help.h"

#include "cli/print.h"

const char *const section_titles[SECTION_COUNT] = {"Choose", "Switch", "Diagnose",
                                                   "Manage installations", "Set up a shell"};

struct command_list section_commands(struct arena *arena, enum section section)
{
    struct command_list listed = {0};
    for (const struct command *const *command = commands; *command; command++)
        if ((*command)->section == section && !(*command)->hidden)
            VEC_PUSH(arena, &listed, *command);
    return listed;
}

const char *command_usage(struct arena *arena, const struct command *command)
{
    return str_trim(arena, str_format(arena, "cudaenv %s%s %s", command->name,
                                      command_options(arena, command).count ? " [OPTION...]" : "",
                                      command->operands ? command->operands : ""));
}

const char *option_usage(struct arena *arena, const struct cli_option *option)
{
    return str_format(arena, "%s%s%s%s%s", option->short_name ? option->short_name : "",
                      option->short_name ? ", " : "", option->name, option->value ? " " : "",
                      option->value ? option->value : "");
}

const char *option_help(struct arena *arena, const struct cli_option *option)
{
    struct strlist choices = str_split(arena, option->choices, " ");
    return str_format(arena, "%s%s%s%s", option->help, choices.count ? ": " : "",
                      choices.count ? strlist_prose(arena, &choices, "or") : "",
                      option->repeatable ? " (repeatable)" : "");
}

void help_print_overview(struct arena *arena)
{
    print("cudaenv finds CUDA versions that work together, and switches to them.\n\n"
          "Usage: cudaenv COMMAND [OPTION...]\n");
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        struct command_list listed = section_commands(arena, section);
        print("\n%s:\n", section_titles[section]);
        FOR_EACH (command, &listed)
            print("  %-12s %s\n", (*command)->name, (*command)->summary);
    }
    print("\nTry `cudaenv solve torch=2.4`, or `cudaenv COMMAND --help`.\n");
}

void help_print_command(struct arena *arena, const struct command *command)
{
    struct cli_options options = command_options(arena, command);
    print("%s\n\nUsage: %s\n", command->summary, command_usage(arena, command));
    if (command->details)
        print("\n%s\n", command->details);
    if (options.count)
        print("\nOptions:\n");
    FOR_EACH (option, &options)
        print("  %-24s %s\n", option_usage(arena, *option), option_help(arena, *option));
}
