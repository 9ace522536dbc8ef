/* From the search's selection to a stack that says all that a user needs to know. */
#include "solve/solve.h"

#include "base/quote.h"
#include "solve/pip.h"
#include "solve/search.h"
#include "solve/verdict.h"
#include "solve/wording.h"

#define FOR_EACH_BUILD(item, selection)                           \
    for (const struct build *const *(item) = (selection)->builds; \
         (item) < (selection)->builds + PACKAGE_COUNT; (item)++)  \
        if (*(item))

static bool check_in_selection(struct verdict *verdict, const struct selection *selection,
                               const struct component *component)
{
    check_component(verdict, component);
    check_component_with_toolkit(verdict, component, selection->toolkit);
    FOR_EACH_BUILD (build, selection)
        check_component_with_build(verdict, component, *build);
    return !verdict->refused;
}

static bool component_fits(const struct problem *problem, const struct selection *selection,
                           const struct component *component)
{
    return check_in_selection(&(struct verdict){.problem = problem}, selection, component);
}

static bool series_has_break(const struct problem *problem, const struct toolkit *toolkit,
                             const char *gcc)
{
    const struct series *series = catalog_series_of(problem->catalog, PACKAGE_GCC, gcc);
    FOR_EACH (known, catalog_breaks(problem->catalog))
        if (series && known->refuses && range_holds(known->cuda, toolkit->release->version) &&
            range_holds(known->gcc, series->series))
            return true;
    return false;
}

/* Which GCC is best depends on the toolkit, so the search only proves that one exists. */
static void choose_best_gcc(const struct problem *problem, struct selection *selection)
{
    struct components candidates = problem_components(problem, PACKAGE_GCC);
    int best = -1;
    FOR_EACH (gcc, &candidates) {
        if (!component_fits(problem, selection, gcc))
            continue;
        int merit = 4 * (gcc->installation != NULL) +
                    2 * !series_has_break(problem, selection->toolkit, gcc->version) +
                    (gcc->installation && gcc->installation->is_default);
        if (merit > best) {
            best = merit;
            selection->components[PACKAGE_GCC] = gcc;
        }
    }
}

/* A cuDNN or NCCL that was put in the toolkit's own folder comes along, if it fits. */
static void add_neighbour(const struct problem *problem, struct selection *selection,
                          enum package library)
{
    const struct installation *home = selection->toolkit->installation;
    bool has_neighbour = false;
    FOR_EACH (found, &problem->request->installations)
        has_neighbour =
            has_neighbour || (home && found->package == library && str_eq(found->path, home->path));
    FOR_EACH_BUILD (build, selection)
        has_neighbour = has_neighbour && !build_bundles(*build, library);
    if (selection->components[library] || !has_neighbour)
        return;
    struct components candidates = problem_components(problem, library);
    FOR_EACH (candidate, &candidates)
        if (!selection->components[library] && candidate->installation &&
            str_eq(candidate->installation->path, home->path) &&
            component_fits(problem, selection, candidate))
            selection->components[library] = candidate;
}

static const char *on_disk(struct arena *arena, const struct installation *installation)
{
    return installation ? str_format(arena, "on disk: %s", installation->path) : "not on disk";
}

/* Such as "5 to 8 work", whatever the specs ask for. */
static const char *working_series(const struct problem *problem, const struct selection *selection,
                                  enum package package)
{
    struct arena *arena = problem->arena;
    struct strlist all = {0}, working = {0};
    const char *chosen = selection->components[package]->version;
    FOR_EACH (series, catalog_series(problem->catalog, package)) {
        strlist_push(arena, &all, series->series);
        if (version_starts(chosen, series->series) ||
            component_fits(problem, selection,
                           &(struct component){.package = package, .version = series->newest}))
            strlist_push(arena, &working, series->series);
    }
    const char *runs = describe_runs(arena, &all, &working);
    return runs ? str_format(arena, "%s work%s", runs, working.count == 1 ? "s" : "")
                : "not in the catalog";
}

static const char *gcc_detail(const struct problem *problem, const struct selection *selection)
{
    struct arena *arena = problem->arena;
    const struct installation *gcc = selection->components[PACKAGE_GCC]->installation;
    const char *others = describe_on_disk(arena, problem->request, PACKAGE_GCC);
    return str_format(arena, "%s; %s", working_series(problem, selection, PACKAGE_GCC),
                      gcc || !others ? on_disk(arena, gcc)
                                     : str_format(arena, "this machine has only %s", others));
}

static void add_frameworks(const struct problem *problem, const struct selection *selection,
                           struct stack *stack)
{
    struct arena *arena = problem->arena;
    for (enum package package = 0; package < PACKAGE_CUDA; package++) {
        const struct build *build =
            selection->builds[package_is_companion(package) ? PACKAGE_TORCH : package];
        if (!problem->wants[package])
            continue;
        const char *version = package_is_companion(package)
                                  ? problem_companion(problem, package, build)->version
                                  : build->version;
        VEC_PUSH(arena, &stack->packages,
                 (struct stack_package){package, version, build->build, .cuda = build->cuda,
                                        .sm = build->sm,
                                        .brings_cuda = build_bundles(build, PACKAGE_CUDA),
                                        .detail = str_format(arena, "%s build", build->build)});
        if (package_is_framework(package))
            VEC_PUSH(arena, &stack->pip, pip_command_for(problem, selection, package));
    }
}

static void add_library(const struct problem *problem, const struct selection *selection,
                        enum package library, struct stack *stack)
{
    struct arena *arena = problem->arena;
    const struct component *own = selection->components[library];
    FOR_EACH_BUILD (build, selection) {
        if (!build_bundles(*build, library))
            continue;
        const char *framework = package_name((*build)->package);
        VEC_PUSH(arena, &stack->packages,
                 (struct stack_package){
                     library, library == PACKAGE_CUDNN ? (*build)->cudnn : (*build)->nccl,
                     .bundled = true,
                     .detail = str_format(arena, "comes with the %s wheel", framework)});
        if (own)
            notes_add(
                arena, &stack->notes, "system-copy",
                "%s uses the %s that it brings; %s %s is a system copy, for your own or other code",
                framework, package_title(library), package_title(library), own->version);
    }
    if (own)
        VEC_PUSH(arena, &stack->packages,
                 (struct stack_package){library, own->version, own->cuda,
                                        .installation = own->installation,
                                        .detail = on_disk(arena, own->installation)});
}

static void add_packages(const struct problem *problem, const struct selection *selection,
                         struct stack *stack)
{
    struct arena *arena = problem->arena;
    const struct installation *toolkit = selection->toolkit->installation;
    const struct component *gcc = selection->components[PACKAGE_GCC],
                           *python = selection->components[PACKAGE_PYTHON];
    add_frameworks(problem, selection, stack);
    VEC_PUSH(arena, &stack->packages,
             (struct stack_package){
                 PACKAGE_CUDA, selection->toolkit->version, .installation = toolkit,
                 .sm = selection->toolkit->release->sm,
                 .detail = str_format(arena, "%s%s", on_disk(arena, toolkit),
                                      toolkit && !installation_can_compile(toolkit) ? " (no nvcc)"
                                                                                    : "")});
    add_library(problem, selection, PACKAGE_CUDNN, stack);
    add_library(problem, selection, PACKAGE_NCCL, stack);
    VEC_PUSH(arena, &stack->packages,
             (struct stack_package){PACKAGE_GCC, gcc->version, .installation = gcc->installation,
                                    .detail = gcc_detail(problem, selection)});
    if (python)
        VEC_PUSH(arena, &stack->packages,
                 (struct stack_package){PACKAGE_PYTHON, python->version,
                                        .detail =
                                            problem->has_framework
                                                ? working_series(problem, selection, PACKAGE_PYTHON)
                                                : ""});
}

static void raise_needs(struct stack *stack, const char *full, const char *minor)
{
    stack->driver = version_max(stack->driver, full);
    stack->driver_minimum = version_max(stack->driver_minimum, minor ? minor : full);
}

static void add_driver_needs(const struct problem *problem, const struct selection *selection,
                             struct stack *stack)
{
    raise_needs(stack, selection->toolkit->release->driver,
                selection->toolkit->release->driver_minor);
    FOR_EACH_BUILD (build, selection) {
        const struct cuda_release *made_with = catalog_first_cuda(problem->catalog, (*build)->cuda);
        if (made_with)
            raise_needs(stack, made_with->driver, made_with->driver_minor);
    }
    FOR_EACH (host, &problem->request->hosts) {
        FOR_EACH (gpu, &host->gpus) {
            const struct architecture *kind = catalog_architecture(problem->catalog, gpu->sm);
            raise_needs(stack, kind ? kind->first_driver : NULL, NULL);
        }
    }
}

/* The oldest and newest GPU that the whole stack has machine code for. */
static const char *gpu_range(const struct problem *problem, const struct selection *selection,
                             bool has_ptx)
{
    int oldest = 0, newest = 0;
    FOR_EACH (kind, catalog_architectures(problem->catalog)) {
        const struct component *cudnn = selection->components[PACKAGE_CUDNN];
        bool covered = sm_runs_on(&selection->toolkit->release->sm, kind->sm) &&
                       (!cudnn || kind->sm >= cudnn->sm_min);
        FOR_EACH_BUILD (build, selection) {
            if (str_has_word((*build)->unsure, "sm"))
                return NULL;
            covered = covered && kind->sm >= (*build)->sm_min &&
                      (!(*build)->sm.count || sm_runs_on(&(*build)->sm, kind->sm));
        }
        oldest = covered && !oldest ? kind->sm : oldest;
        newest = covered ? kind->sm : newest;
    }
    return oldest ? str_format(problem->arena, "sm_%d to sm_%d%s", oldest, newest,
                               has_ptx ? " (newer ones by PTX)" : "")
                  : NULL;
}

static void add_notes(const struct problem *problem, const struct selection *selection,
                      struct stack *stack)
{
    struct verdict verdict = {.problem = problem, .notes = &stack->notes};
    const struct build *first_bundler = NULL;
    check_hosts(&verdict);
    check_toolkit(&verdict, selection->toolkit);
    FOR_EACH_BUILD (build, selection) {
        check_build(&verdict, *build);
        check_build_with_toolkit(&verdict, *build, selection->toolkit);
        if (!build_bundles(*build, PACKAGE_CUDA))
            continue;
        if (first_bundler)
            NOTE(&verdict, "shared-wheels",
                 "%s and %s each bring CUDA libraries; in one environment pip may fail to satisfy "
                 "the nvidia-* pins of both",
                 package_name(first_bundler->package), package_name((*build)->package));
        first_bundler = first_bundler ? first_bundler : *build;
    }
    for (enum package package = 0; package < PACKAGE_COUNT; package++) {
        if (selection->components[package])
            check_in_selection(&verdict, selection, selection->components[package]);
        if (package_is_companion(package) && problem->wants[package]) {
            const struct companion *companion =
                problem_companion(problem, package, selection->builds[PACKAGE_TORCH]);
            if (str_has_word(companion->unsure, "version"))
                CAVEAT(&verdict, CAVEAT_UNVERIFIED,
                       "no source confirms that %s %s has a build for this torch",
                       package_name(package), companion->version);
        }
    }
    stack->has_caveats = verdict.caveats;
}

/* The build is named only where the toolkit's minor does not settle it. */
static struct spec spec_of_build(const struct problem *problem, const struct build *build,
                                 const char *series)
{
    bool settled = range_holds(build->toolkits, series);
    FOR_EACH (other, catalog_builds_near(problem->catalog, build->package, build->version))
        if (str_eq(other->version, build->version) && !str_eq(other->build, build->build) &&
            range_holds(other->toolkits, series))
            settled = false;
    struct spec spec = spec_make(problem->arena, build->package, IS_PREFIX, build->version,
                                 settled ? NULL : build->build);
    spec.local = specs_ask_local(&problem->request->specs, build->package);
    return spec;
}

static void add_specs(const struct problem *problem, const struct selection *selection,
                      struct stack *stack)
{
    struct arena *arena = problem->arena;
    const char *series = selection->toolkit->release->series;
    FOR_EACH_BUILD (build, selection)
        VEC_PUSH(arena, &stack->specs, spec_of_build(problem, *build, series));
    FOR_EACH (spec, &problem->request->specs)
        if (!package_is_framework(spec->package) &&
            (spec->package != PACKAGE_CUDA || problem->named_minor))
            VEC_PUSH(arena, &stack->specs, *spec);
    if (!specs_name(&stack->specs, PACKAGE_CUDA))
        VEC_PUSH(arena, &stack->specs, spec_make(arena, PACKAGE_CUDA, IS_PREFIX, series, NULL));
}

struct stack *solve(struct arena *arena, struct catalog *catalog, const struct request *request)
{
    const struct problem *problem = problem_load(arena, catalog, request);
    struct selection selection;
    if (!search(problem, GOAL_BEST, &selection))
        return NULL;
    choose_best_gcc(problem, &selection);
    add_neighbour(problem, &selection, PACKAGE_CUDNN);
    add_neighbour(problem, &selection, PACKAGE_NCCL);
    struct stack *stack = ARENA_NEW(arena, struct stack);
    add_notes(problem, &selection, stack);
    add_packages(problem, &selection, stack);
    add_driver_needs(problem, &selection, stack);
    add_specs(problem, &selection, stack);
    stack->gpu_range =
        gpu_range(problem, &selection, notes_have(&stack->notes, caveat_code(CAVEAT_PTX_JIT)));
    return stack;
}

void solve_note_older_release(struct arena *arena, struct catalog *catalog,
                              const struct request *request, struct stack *stack)
{
    if (!stack->has_caveats || !stack->pip.count)
        return;
    const struct problem *problem = problem_load(arena, catalog, request);
    struct selection plain;
    if (!search(problem, GOAL_BEST_WITHOUT_CAVEATS, &plain))
        return;
    bool older = false;
    FOR_EACH_BUILD (build, &plain)
        older = older || version_compare((*build)->version,
                                         stack_find(stack, (*build)->package)->version) < 0;
    struct stack other = {0};
    add_specs(problem, &plain, &other);
    add_notes(problem, &plain, &other);
    struct strlist texts = specs_texts(arena, &other.specs);
    if (older && !other.has_caveats)
        notes_add(arena, &stack->notes, "older-release", "an older release needs no such note: %s",
                  sh_join(arena, &texts));
}
