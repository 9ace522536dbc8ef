#include "cli/formats.h"

#include "base/quote.h"
#include "catalog/downloads.h"
#include "cli/print.h"

#include <string.h>

static const char *series_of(struct arena *arena, const struct stack *stack, enum package package)
{
    return version_cut(arena, stack_find(stack, package)->version, 2);
}

static struct strlist requirement_lines(struct arena *arena, const struct stack *stack)
{
    struct strlist lines = {0};
    FOR_EACH (command, &stack->pip) {
        for (size_t i = 0; i + 1 < command->options.count; i += 2) {
            const char *option = command->options.items[i];
            /* It serves the whole file, and the other frameworks are not on it. */
            if (str_eq(option, "--index-url") && stack->pip.count > 1)
                option = "--extra-index-url";
            strlist_add_new(arena, &lines,
                            str_format(arena, "%s %s", option, command->options.items[i + 1]));
        }
    }
    FOR_EACH (command, &stack->pip)
        strlist_extend(arena, &lines, &command->requirements);
    return lines;
}

/* The minor release is enough for conda, which lacks some updates. */
static void add_conda_toolkit(const struct cli *cli, const char *cuda, struct strlist *specs)
{
    const struct conda_packages *packages =
        catalog_conda_packages(cli->catalog, PACKAGE_CUDA, cuda);
    struct strlist words = str_split(cli->arena,
                                     packages ? str_format(cli->arena, "%s %s", packages->core,
                                                           packages->full ? packages->full : "")
                                              : NULL,
                                     " ");
    FOR_EACH (word, &words) {
        const char *name = str_slice(cli->arena, *word, strcspn(*word, "="));
        strlist_push(cli->arena, specs,
                     strchr(*word, '=') ? str_format(cli->arena, "%s=%s", name, cuda) : name);
    }
}

static struct strlist conda_specs(const struct cli *cli, const struct stack *stack,
                                  bool with_toolkit)
{
    struct arena *arena = cli->arena;
    const char *cuda = series_of(arena, stack, PACKAGE_CUDA);
    struct strlist specs = {0};
    if (with_toolkit)
        add_conda_toolkit(cli, cuda, &specs);
    FOR_EACH (item, &stack->packages) {
        if (item->package <= PACKAGE_CUDA || item->bundled)
            continue;
        const struct conda_packages *packages =
            with_toolkit ? NULL : catalog_conda_packages(cli->catalog, item->package, cuda);
        if (packages && packages->selector)
            strlist_add_new(arena, &specs,
                            str_replace(arena, packages->selector, "{series}", cuda));
        strlist_push(arena, &specs,
                     item->package == PACKAGE_GCC
                         ? str_format(arena, "gxx=%s", gcc_series(arena, item->version))
                         : str_format(arena, "%s=%s", package_name(item->package),
                                      version_cut(arena, item->version, 2)));
    }
    if (stack->pip.count)
        strlist_push(arena, &specs, "pip");
    return specs;
}

static struct error *print_requirements(struct arena *arena, const struct stack *stack)
{
    if (!stack->pip.count)
        return error_hint(arena,
                          error_new(arena, ERROR_INPUT,
                                    "this stack has no framework, so pip has nothing to install"),
                          "name a framework, or use --format conda");
    struct strlist lines = requirement_lines(arena, stack);
    print("# For Python %s and CUDA %s\n%s\n", series_of(arena, stack, PACKAGE_PYTHON),
          series_of(arena, stack, PACKAGE_CUDA), strlist_join(arena, &lines, "\n"));
    return NULL;
}

static void print_environment(const struct cli *cli, const struct stack *stack)
{
    struct strlist specs = conda_specs(cli, stack, true),
                   lines = requirement_lines(cli->arena, stack);
    print("channels:\n  - conda-forge\ndependencies:\n");
    FOR_EACH (spec, &specs)
        print("  - %s\n", *spec);
    if (lines.count)
        print("  - pip:\n");
    FOR_EACH (line, &lines)
        print("      - '%s'\n", str_replace(cli->arena, *line, "'", "''"));
}

/* NVIDIA's image gives the toolkit where there is one, and conda-forge gives the rest. */
static void print_dockerfile(const struct cli *cli, const struct stack *stack)
{
    struct arena *arena = cli->arena;
    const char *image = catalog_image(cli->catalog, series_of(arena, stack, PACKAGE_CUDA));
    struct strlist specs = conda_specs(cli, stack, !image);
    print("FROM %s\nCOPY --from=mambaorg/micromamba /bin/micromamba /usr/local/bin/\n",
          image ? image : "buildpack-deps:22.04-curl");
    print("RUN micromamba create -y -p /opt/stack --override-channels -c conda-forge %s\n",
          sh_join(arena, &specs));
    print("ENV PATH=/opt/stack/bin:$PATH\n");
    if (!image)
        print("ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility\n");
    if (!image || stack_find(stack, PACKAGE_CUDNN) || stack_find(stack, PACKAGE_NCCL))
        print("ENV LD_LIBRARY_PATH=/opt/stack/lib%s\n", image ? ":$LD_LIBRARY_PATH" : "");
    FOR_EACH (command, &stack->pip)
        print("RUN %s\n", pip_command_text(arena, command));
}

struct error *print_stack_as(const struct cli *cli, const struct stack *stack, const char *format)
{
    if (str_eq(format, "pip"))
        return print_requirements(cli->arena, stack);
    (str_eq(format, "conda") ? print_environment : print_dockerfile)(cli, stack);
    return NULL;
}
