#include "solve/pip.h"

#include "solve/wording.h"

#include <string.h>

/* A command, with the delivery that started it. */
struct line {
    const struct delivery *first;
    struct pip_command command;
};

struct writer {
    struct arena *arena;
    struct catalog *catalog;
    const struct selection *selection;
    struct stack *stack;
    struct package_list visited;
    struct {
        VEC_OF(struct line);
    } lines;
};

/* pip knows no "either", so it gets the first. */
static void add_caps(struct writer *writer, const struct build *build)
{
    struct prerequisites caps = catalog_caps(writer->catalog, build);
    FOR_EACH (cap, &caps) {
        if (!(*cap)->package || (*cap)->package->kind != KIND_DEPENDENCY)
            continue;
        strlist_add_new(writer->arena, &writer->stack->caps,
                        spec_text_for_pip(writer->arena, (*cap)->either.items));
    }
}

static bool hides_pypi(const struct delivery *delivery)
{
    return delivery->index && delivery->index_kind == INDEX_ONLY;
}

static bool runs_nvcc(const struct delivery *delivery)
{
    return delivery->compiles == COMPILES_AT_INSTALL || delivery->build_variables.count;
}

static bool can_join_last_line(const struct writer *writer, const struct delivery *delivery)
{
    if (!writer->lines.count)
        return false;
    const struct delivery *first = writer->lines.items[writer->lines.count - 1].first;
    if (runs_nvcc(first) || runs_nvcc(delivery) || delivery->build_requires.count ||
        (delivery->options.count && !str_eq(strlist_join(writer->arena, &delivery->options, " "),
                                            strlist_join(writer->arena, &first->options, " "))))
        return false;
    return delivery->index
               ? str_eq(delivery->index, first->index) && delivery->index_kind == first->index_kind
               : !hides_pypi(first);
}

/* Naming the toolkit, libraries and GCC makes the line work in any shell, whatever is switched on
 * there. */
static struct strlist compile_prefix(const struct writer *writer, const struct delivery *delivery)
{
    struct arena *arena = writer->arena;
    struct specs tools = {0};
    FOR_EACH (spec, &writer->stack->specs)
        if (spec->package == PACKAGE_CUDA || spec->package == PACKAGE_COMPAT)
            VEC_PUSH(arena, &tools, *spec);
    FOR_EACH (item, &writer->stack->packages)
        if (item->package->kind == KIND_LIBRARY && !item->bundled)
            VEC_PUSH(arena, &tools,
                     spec_make(arena, item->package, IS_PREFIX,
                               version_cut(arena, item->version, 1), NULL));
    struct specs gcc = stack_gcc_specs(arena, writer->catalog, writer->stack);
    specs_extend(arena, &tools, &gcc);
    struct strlist words = strlist_of(arena, "cudaenv", "exec", NULL),
                   texts = specs_texts(arena, &tools);
    strlist_extend(arena, &words, &texts);
    strlist_push(arena, &words, "--");
    if (delivery->build_variables.count)
        strlist_push(arena, &words, "env");
    strlist_extend(arena, &words, &delivery->build_variables);
    return words;
}

static void add_delivery(struct writer *writer, const struct delivery *delivery, bool joins)
{
    struct arena *arena = writer->arena;
    if (!joins)
        VEC_PUSH(arena, &writer->lines,
                 (struct line){delivery,
                               {.options = delivery_pip_options(arena, delivery),
                                .prefix = runs_nvcc(delivery) ? compile_prefix(writer, delivery)
                                                              : (struct strlist){0}}});
    struct strlist *line = &writer->lines.items[writer->lines.count - 1].command.requirements;
    FOR_EACH (requirement, &delivery->requirements)
        strlist_add_new(arena, line, *requirement);
}

/* What a wheel requires goes in first, or pip would fetch a build of its own choice. */
static void add_wheel(struct writer *writer, const struct candidate *wheel)
{
    struct arena *arena = writer->arena;
    const struct build *build = wheel->build;
    if (!build || package_list_has(&writer->visited, wheel->package))
        return;
    package_list_add(arena, &writer->visited, wheel->package);
    bool requires_wheel = false;
    struct prerequisites needed = catalog_prerequisites(writer->catalog, build);
    FOR_EACH (item, &needed) {
        FOR_EACH (other, writer->selection) {
            if (*other == wheel || !(*other)->build || !candidate_meets(arena, *other, *item))
                continue;
            add_wheel(writer, *other);
            requires_wheel = true;
        }
    }
    const struct delivery *delivery = stack_find(writer->stack, wheel->package)->delivery;
    if (delivery->build_requires.count) {
        struct delivery *tools = ARENA_NEW(arena, struct delivery);
        tools->requirements = delivery->build_requires;
        add_delivery(writer, tools, can_join_last_line(writer, tools));
    }
    add_delivery(writer, delivery, requires_wheel && can_join_last_line(writer, delivery));
    add_caps(writer, build);
}

/* "numpy<2" takes the place of a bare "numpy". */
static void add_cap(struct arena *arena, struct strlist *requirements, const char *cap)
{
    FOR_EACH (word, requirements)
        if (str_eq(*word, str_slice(arena, cap, strcspn(cap, "<>=!"))))
            *word = cap;
    strlist_add_new(arena, requirements, cap);
}

void pip_add_commands(struct arena *arena, struct catalog *catalog,
                      const struct selection *selection, struct stack *stack)
{
    struct writer writer = {arena, catalog, selection, .stack = stack};
    FOR_EACH (candidate, selection)
        add_wheel(&writer, *candidate);
    /* pip forgets a cap between commands, so each one that can reach PyPI repeats them all. */
    bool capped = !stack->caps.count;
    FOR_EACH (line, &writer.lines) {
        if (!hides_pypi(line->first))
            FOR_EACH (cap, &stack->caps)
                add_cap(arena, &line->command.requirements, *cap);
        capped = !stack->caps.count || !hides_pypi(line->first);
        VEC_PUSH(arena, &stack->pip, line->command);
    }
    if (!capped)
        VEC_PUSH(arena, &stack->pip, (struct pip_command){.requirements = stack->caps});
}
