#include "ops/request.h"

#include "base/path.h"
#include "ops/binary_needs.h"
#include "ops/default.h"
#include "ops/differs.h"
#include "project/pin.h"
#include "python/environment.h"

static void note_origin(struct arena *arena, struct chosen_specs *chosen, const char *path)
{
    struct strlist texts = specs_texts(arena, &chosen->specs);
    chosen->origin = path;
    notes_add(arena, &chosen->notes, "chosen-by", "%s asks for %s", path,
              strlist_join(arena, &texts, " "));
}

static struct error *read_implied_specs(struct context *ctx, struct catalog *catalog,
                                        const struct request_inputs *inputs,
                                        struct chosen_specs *chosen)
{
    struct arena *arena = ctx->arena;
    struct specs *specs = &chosen->specs;
    /* A toolkit that is named outranks the files that would choose one. */
    const char *pin = inputs->names_toolkit ? NULL : pin_find(arena);
    if (pin) {
        TRY(pin_read(arena, catalog_packages(catalog), pin, specs));
        note_origin(arena, chosen, pin);
        return NULL;
    }
    struct python_env python;
    if (python_env_read_active(ctx, catalog, &python))
        python_env_specs(arena, catalog, &python, specs, &chosen->notes);
    if (specs->count)
        chosen->origin = python.prefix;
    chosen->is_environment = specs->count;
    if (specs->count || inputs->names_toolkit)
        return NULL;
    TRY(default_read(ctx, catalog_packages(catalog), specs));
    if (specs->count) {
        note_origin(arena, chosen, default_path(ctx));
        return NULL;
    }
    const char *venv = path_absolute(arena, ".venv");
    if (python_env_read(ctx, catalog, venv, &python))
        python_env_specs(arena, catalog, &python, specs, &chosen->notes);
    if (specs->count) {
        chosen->is_environment = true;
        note_origin(arena, chosen, venv);
        return NULL;
    }
    struct error *error = error_new(arena, ERROR_INPUT,
                                    "no spec was given, there is no " PIN_FILE " or default, and "
                                    "no active Python environment has a GPU framework");
    if (chosen->notes.count)
        error->cause = error_new(arena, ERROR_INPUT, "%s", chosen->notes.items[0].message);
    return error_hint(arena, error,
                      "name a stack, as in: cudaenv %s 12.4, or cudaenv %s cuda for the best one",
                      inputs->command, inputs->command);
}

static struct specs with_typed(struct arena *arena, const struct request_inputs *inputs,
                               const struct project *project)
{
    struct specs specs = {0};
    specs_extend(arena, &specs, &inputs->typed);
    specs_extend(arena, &specs, &project->specs);
    return specs;
}

/* The first that runs on the hosts with no caveat; else the first that runs; else the first. */
static const struct project *reading_for_hosts(struct arena *arena, struct catalog *catalog,
                                               const struct request_inputs *inputs,
                                               const struct projects *readings)
{
    const struct project *runs = NULL;
    for (size_t i = 0; readings->count > 1 && i < readings->count; i++) {
        const struct project *project = &readings->items[i];
        struct request request = {.specs = with_typed(arena, inputs, project),
                                  .hosts = inputs->hosts};
        const struct stack *stack = project->uses_cuda && !project->conflicts.count
                                        ? solve(arena, catalog, &request)
                                        : NULL;
        if (stack && !stack->has_caveats)
            return project;
        runs = stack && !runs ? project : runs;
    }
    return runs ? runs : readings->items;
}

static struct error *read_files(struct context *ctx, struct catalog *catalog,
                                const struct request_inputs *inputs, struct chosen_specs *chosen)
{
    struct arena *arena = ctx->arena;
    struct project_query query = {.files = inputs->files,
                                  .extras = inputs->extras,
                                  .groups = inputs->groups,
                                  .given = inputs->typed,
                                  .arch = inputs->hosts.count ? inputs->hosts.items[0].arch : NULL,
                                  .may_name_nothing = inputs->may_name_nothing};
    struct projects readings;
    TRY(project_read(ctx, catalog, &query, &readings));
    chosen->project = *reading_for_hosts(arena, catalog, inputs, &readings);
    chosen->specs = with_typed(arena, inputs, &chosen->project);
    notes_extend(arena, &chosen->notes, &chosen->project.notes);
    return NULL;
}

struct error *request_choose_specs(struct context *ctx, struct catalog *catalog,
                                   const struct request_inputs *inputs, struct chosen_specs *chosen)
{
    *chosen = (struct chosen_specs){.specs = inputs->typed, .origin = "the command line"};
    if (inputs->files.count) {
        chosen->origin = path_absolute(ctx->arena, inputs->files.items[0]);
        TRY(read_files(ctx, catalog, inputs, chosen));
    } else if (inputs->extras.count || inputs->groups.count) {
        return error_hint(ctx->arena,
                          error_new(ctx->arena, ERROR_INPUT, "%s needs a dependency file",
                                    inputs->extras.count ? "--extra" : "--group"),
                          "name one, as in: -r pyproject.toml");
    }
    FOR_EACH (binary, &inputs->binaries) {
        chosen->origin = path_absolute(ctx->arena, *binary);
        TRY(binary_needs(ctx, catalog, *binary, &chosen->specs, &chosen->notes));
    }
    return chosen->specs.count || inputs->files.count
               ? NULL
               : read_implied_specs(ctx, catalog, inputs, chosen);
}

static struct refusal refusal_of_wheels(struct arena *arena, struct catalog *catalog,
                                        const struct request *request,
                                        const struct project *project)
{
    struct refusal refusal = {.summary = "the file has wheels that do not go with its torch"};
    FOR_EACH (message, &project->conflicts)
        VEC_PUSH(arena, &refusal.conflicts,
                 (struct conflict){.about = "torch", .code = "incompatible", .message = *message});
    const struct request without = {.specs = project->without_wheels, .hosts = request->hosts};
    if (without.specs.count && solve(arena, catalog, &without))
        VEC_PUSH(
            arena, &refusal.alternatives,
            (struct alternative){without.specs,
                                 .message = "keep torch, and take wheels that are built for it"});
    return refusal;
}

struct stack *request_solve(struct arena *arena, struct catalog *catalog,
                            const struct request *request, const struct project *project,
                            struct refusal *refusal)
{
    if (project->conflicts.count) {
        *refusal = refusal_of_wheels(arena, catalog, request, project);
        return NULL;
    }
    struct stack *stack = solve_or_refuse(arena, catalog, request, refusal);
    if (stack) {
        stack->not_checked = project->not_checked;
        differs_note(arena, catalog, project, &request->hosts, stack);
    }
    return stack;
}
