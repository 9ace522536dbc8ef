/* Decides which packages to get, in which release and from which source. */
#include "install/download.h"
#include "install/source.h"
#include "store/managed.h"

struct planner {
    struct installer *installer;
    struct arena *arena;
    const char *arch;
    struct managed_list store;
    struct request request; /* Its specs grow, to pin what is settled. */
    const struct stack *stack;
};

bool install_needs_stack(const struct specs *specs)
{
    FOR_EACH (spec, specs)
        if (spec->package < PACKAGE_GCC)
            return true;
    return false;
}

struct error *install_arch(const struct installer *installer, const char **arch)
{
    *arch = NULL;
    FOR_EACH (host, installer->hosts) {
        if (*arch && host->arch && !str_eq(host->arch, *arch))
            return error_new(installer->ctx->arena, ERROR_INPUT,
                             "one installation cannot serve both %s and %s", *arch, host->arch);
        *arch = host->arch ? host->arch : *arch;
    }
    if (!recipe_name_valid(*arch))
        return error_new(installer->ctx->arena, ERROR_INPUT, "the host names no CPU architecture");
    return NULL;
}

static struct specs pinned(struct arena *arena, const struct specs *specs, enum package package,
                           const char *version)
{
    struct specs all = {0};
    FOR_EACH (spec, specs)
        VEC_PUSH(arena, &all, *spec);
    VEC_PUSH(arena, &all, spec_make(arena, package, IS_EQUAL, version, NULL));
    return all;
}

/* The solver's release and older ones, newest first; then the newer ones, oldest first. */
static int compare_nearness(const void *left, const void *right, const void *context)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right, *pick = context;
    bool a_newer = !version_between(a, NULL, pick), b_newer = !version_between(b, NULL, pick);
    if (a_newer != b_newer)
        return a_newer - b_newer;
    return a_newer ? version_compare(a, b) : version_compare(b, a);
}

/* Gives the planner as it would be with that release, or false if it does not solve. */
static bool try_release(const struct planner *planner, enum package package, const char *version,
                        struct planner *next)
{
    const struct stack_package *pick = planner->stack ? stack_find(planner->stack, package) : NULL;
    /* A spec may be finer than the catalog, as cudnn=8.9.7.29 is. */
    if (pick && version_length(version) > 2 && version_starts(pick->version, version))
        version = pick->version;
    if (!specs_allow(&planner->request.specs, package, version))
        return false;
    *next = *planner;
    next->request.specs = pinned(planner->arena, &planner->request.specs, package, version);
    if (planner->stack)
        next->stack = solve(planner->arena, planner->installer->catalog, &next->request);
    return !planner->stack || next->stack;
}

static struct error *plan_release(const struct planner *planner, const struct source *source,
                                  enum package package, const char *version,
                                  struct install_step *step)
{
    struct installer *installer = planner->installer;
    struct wanted wanted = {.package = package, .version = version, .arch = planner->arch};
    *step = (struct install_step){
        .recipe = {.package = package, .version = version, .source = source->name}};
    step->recipe.minimal = installer->minimal && package == PACKAGE_CUDA;
    if (planner->stack) {
        const char *cuda = stack_find(planner->stack, PACKAGE_CUDA)->version;
        wanted.toolkit = catalog_first_cuda(installer->catalog, cuda);
        if (!wanted.toolkit)
            wanted.toolkit =
                catalog_first_cuda(installer->catalog, version_cut(planner->arena, cuda, 2));
        if (!wanted.toolkit && package != PACKAGE_GCC)
            return error_new(planner->arena, ERROR_REFUSED, "CUDA %s is not in the catalog", cuda);
        if (package == PACKAGE_CUDNN || package == PACKAGE_NCCL)
            step->recipe.built_for = catalog_cuda_family(installer->catalog, cuda);
    }
    return source_plan(installer, &wanted, step);
}

static const char *series_offered(struct arena *arena, const struct strlist *versions)
{
    struct strlist series = {0};
    FOR_EACH (version, versions)
        strlist_add_new(arena, &series, version_cut(arena, *version, 2));
    versions_sort(arena, &series);
    return series.count ? strlist_prose(arena, &series, "and") : "none at all";
}

static struct error *plan_from(struct planner *planner, const struct source *source,
                               enum package package, const char *pick, struct install_step *step)
{
    struct arena *arena = planner->arena;
    struct strlist versions;
    TRY(source->versions(planner->installer, package, planner->arch, &versions));
    VEC_SORT(arena, &versions, compare_nearness, pick);
    struct error *lack = NULL;
    FOR_EACH (version, &versions) {
        struct planner next;
        if (!try_release(planner, package, *version, &next))
            continue;
        struct error *error = plan_release(&next, source, package, *version, step);
        if (!error && pick && version_compare_shared(*version, pick) != 0)
            notes_add(arena, &step->notes, "other-release", "%s has no %s %s; %s also suits",
                      source->title, package_title(package), pick, *version);
        if (!error)
            *planner = next;
        if (!error || (error->kind != ERROR_REFUSED && !download_is_missing(error)))
            return error;
        /* A server's answer says more than a gap in the catalog. */
        lack = !lack || (lack->kind == ERROR_REFUSED && download_is_missing(error)) ? error : lack;
    }
    const char *summary =
        str_format(arena, "%s has no %s that suits", source->title, package_title(package));
    return lack ? error_wrap(arena, lack, "%s", summary)
                : error_hint(arena, error_new(arena, ERROR_REFUSED, "%s", summary), "it has %s",
                             series_offered(arena, &versions));
}

static struct error *plan_from_any(struct planner *planner, enum package package, const char *pick,
                                   struct install_step *step)
{
    struct arena *arena = planner->arena;
    const char *from = planner->installer->from;
    if (from || package == PACKAGE_GCC)
        return plan_from(planner, from ? source_named(from) : &conda_source, package, pick, step);
    struct error *first = plan_from(planner, &nvidia_source, package, pick, step);
    if (!first || first->kind == ERROR_INPUT)
        return first;
    struct error *second = plan_from(planner, &conda_source, package, pick, step);
    if (!second) {
        notes_add(arena, &step->notes, "other-source", "%s comes from conda-forge: %s",
                  package_title(package), error_text(arena, first));
        return NULL;
    }
    struct error *both = error_new(arena, first->kind == second->kind ? first->kind : ERROR_SYSTEM,
                                   "%s", error_text(arena, first));
    both->cause = second;
    both->hint = first->hint ? first->hint : second->hint;
    return both;
}

static const struct managed *managed_of(const struct planner *planner,
                                        const struct installation *installation)
{
    const struct managed *managed =
        installation ? managed_holding(planner->arena, &planner->store, installation->path) : NULL;
    return managed && managed->recipe.version && managed->recipe.package == installation->package
               ? managed
               : NULL;
}

/* A toolkit that is asked for by name is meant for compiling, with all of its libraries. */
static bool wants_more_than(const struct planner *planner, const struct installation *on_disk)
{
    const struct installer *installer = planner->installer;
    if (installer->goal != GOAL_INSTALL || on_disk->package != PACKAGE_CUDA ||
        !specs_name(&planner->request.specs, PACKAGE_CUDA))
        return false;
    FOR_EACH (other, &planner->request.installations) {
        if (other->package != PACKAGE_CUDA || !str_eq(other->version, on_disk->version))
            continue;
        const struct managed *ours = managed_of(planner, other);
        bool partial = ours && ours->recipe.minimal && !installer->minimal;
        if (!partial && installation_can_compile(other))
            return false;
    }
    return true;
}

static const struct installation *find_on_disk(const struct planner *planner, enum package package)
{
    if (planner->stack)
        return stack_installation(planner->stack, package);
    FOR_EACH (found, &planner->request.installations)
        if (found->package == package &&
            specs_allow(&planner->request.specs, package, found->version))
            return found;
    return NULL;
}

static bool is_needed(const struct planner *planner, enum package package)
{
    if (specs_name(&planner->request.specs, package))
        return true;
    if (!planner->stack || package == PACKAGE_GCC || !stack_find(planner->stack, package))
        return false;
    /* A library that only lies in the toolkit's folder is in the stack, but nothing needs it. */
    struct request bare = {.specs = planner->request.specs, .hosts = planner->request.hosts};
    const struct stack *stack = solve(planner->arena, planner->installer->catalog, &bare);
    return !stack || stack_find(stack, package);
}

static void keep_on_disk(struct planner *planner, const struct installation *on_disk)
{
    struct arena *arena = planner->arena;
    planner->request.specs =
        pinned(arena, &planner->request.specs, on_disk->package, on_disk->version);
    if (planner->installer->goal == GOAL_INSTALL)
        notes_add(arena, &planner->installer->notes, "skipped", "%s %s is already on disk: %s",
                  package_title(on_disk->package), on_disk->version, on_disk->path);
}

static struct error *plan_package(struct planner *planner, enum package package,
                                  struct install_plan *plan)
{
    struct installer *installer = planner->installer;
    const struct installation *on_disk = find_on_disk(planner, package);
    const struct managed *ours = managed_of(planner, on_disk);
    bool locking = installer->goal == GOAL_LOCK;
    if (locking && ours && (!installer->from || str_eq(ours->recipe.source, installer->from)) &&
        (!installer->minimal || ours->recipe.minimal || package != PACKAGE_CUDA)) {
        keep_on_disk(planner, on_disk);
        VEC_PUSH(planner->arena, &plan->steps,
                 (struct install_step){ours->recipe, ours->name, .present = true});
        return NULL;
    }
    if (!locking && on_disk && !wants_more_than(planner, on_disk)) {
        keep_on_disk(planner, on_disk);
        return NULL;
    }
    const char *pick = planner->stack ? stack_find(planner->stack, package)->version : NULL;
    struct planner next = *planner;
    struct install_step step = {0};
    struct error *error = plan_from_any(&next, package, on_disk ? on_disk->version : pick, &step);
    if (error)
        return error_wrap(planner->arena, error, "cannot get %s%s%s", package_title(package),
                          pick ? " " : "", pick ? pick : "");
    if (!locking && on_disk && !step.has_nvcc) {
        notes_extend(planner->arena, &installer->notes, &step.notes);
        keep_on_disk(planner, on_disk);
        return NULL;
    }
    *planner = next;
    VEC_PUSH(planner->arena, &plan->steps, step);
    return NULL;
}

static void note_what_is_left(const struct planner *planner, const struct install_plan *plan)
{
    struct arena *arena = planner->arena;
    struct notes *notes = &planner->installer->notes;
    if (specs_name(&planner->request.specs, PACKAGE_PYTHON))
        notes_add(arena, notes, "skipped", "cudaenv does not install Python");
    if (!planner->stack || planner->installer->goal != GOAL_INSTALL)
        return;
    const struct installation *toolkit = stack_installation(planner->stack, PACKAGE_CUDA);
    bool has_nvcc = toolkit && toolkit->nvcc;
    FOR_EACH (step, &plan->steps)
        has_nvcc = has_nvcc || step->has_nvcc;
    const struct stack_package *gcc = stack_find(planner->stack, PACKAGE_GCC);
    if (has_nvcc && gcc && !gcc->installation && !specs_name(&planner->request.specs, PACKAGE_GCC))
        notes_add(
            arena, notes, "skipped",
            "GCC was not asked for, and none on disk suits this nvcc; to compile, run: "
            "cudaenv install gcc=%s",
            catalog_series_of(planner->installer->catalog, PACKAGE_GCC, gcc->version)->series);
}

struct error *install_plan(struct installer *installer, const struct request *request,
                           const struct stack *stack, struct install_plan *plan)
{
    struct arena *arena = installer->ctx->arena;
    struct planner planner = {installer, arena, NULL, managed_all(installer->ctx), *request, stack};
    TRY(install_arch(installer, &planner.arch));
    *plan = (struct install_plan){0};
    /* Pinning a toolkit must not move the solver to an older framework. */
    for (enum package package = 0; stack && package < PACKAGE_CUDA; package++)
        if (stack_find(stack, package))
            planner.request.specs =
                pinned(arena, &planner.request.specs, package, stack_find(stack, package)->version);
    for (enum package package = PACKAGE_CUDA; package <= PACKAGE_GCC; package++)
        if (is_needed(&planner, package))
            TRY(plan_package(&planner, package, plan));
    note_what_is_left(&planner, plan);
    plan->stack = planner.stack;
    return NULL;
}
