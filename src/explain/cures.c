#include "explain/cures.h"

#include "explain/patient.h"
#include "python/dist_info.h"
#include "python/naming.h"

static const struct cure no_cure;

static struct cure offered(const struct patient *patient, const char *goal, struct cure cure)
{
    return cure.commands.count ? cure_for(patient->arena, goal, cure) : cure;
}

static struct cure in_this_shell(const struct patient *patient, struct cure cure)
{
    return offered(patient,
                   patient->framework && !patient->is_here
                       ? "With the environment active, these commands switch the shell to a stack "
                         "that suits"
                       : "These commands switch the shell to a stack that suits",
                   cure);
}

static struct cure saying(const char *text)
{
    return (struct cure){.text = text};
}

static struct cure needs_the_machine(const struct patient *patient)
{
    return saying(patient->is_here ? NULL
                                   : "On that machine, with its environment active, `cudaenv "
                                     "explain --here` gives the commands");
}

/* The maker's text starts with what it installs. */
static struct cure getting(const struct patient *patient, struct cure cure)
{
    cure.text =
        cure.text ? str_format(patient->arena, "These commands install %s", cure.text) : NULL;
    return cure;
}

/* For a package that the log does not list. pip would keep a copy that has the same version. */
static struct cure afresh(const struct patient *patient, const struct package *package,
                          struct specs specs)
{
    struct arena *arena = patient->arena;
    VEC_PUSH(arena, &specs, (struct spec){.package = package});
    const struct stack *stack = cure_solve(patient->maker, patient->env, &specs);
    struct cure install = cure_wheels(patient->maker, patient->env, stack);
    if (!install.commands.count)
        return no_cure;
    const struct stack_package *item = stack_find(stack, package);
    const char *distribution = build_distribution(
        arena, catalog_build(patient->maker->catalog, package, item->version, item->build));
    struct cure removal =
        cure_uninstall(patient->maker, patient->env, strlist_of(arena, distribution, NULL));
    return cure_for(
        arena,
        str_format(arena, "These commands install %s %s", package_title(package), item->version),
        cure_then(arena, removal, install));
}

/* An unknown driver may lack a newer major, so the present one is tried first. */
static struct cure other_build(const struct patient *patient, struct range cudas)
{
    const struct installed_framework *old = patient->installed;
    struct cure cure = no_cure;
    if (!patient->maker->hosts->items[0].driver && old->cuda &&
        (!cudas.high || version_part(cudas.high, 0) > version_part(old->cuda, 0)))
        cure = cure_other_build(
            patient->maker, patient->env, old,
            (struct range){cudas.low, version_cut(patient->arena, old->cuda, 1)}, ANY_RELEASE);
    return cure.commands.count
               ? cure
               : cure_other_build(patient->maker, patient->env, old, cudas, ANY_RELEASE);
}

static struct cure for_framework(const struct patient *patient)
{
    const struct host *host = patient->maker->hosts->items;
    if (!patient->framework)
        return no_cure;
    bool knows_enough = str_eq(patient->code, "glibc") ? host->glibc != NULL
                        : str_has_word("driver-too-old cpu-only-build", patient->code)
                            ? host->driver != NULL
                            : host->gpus.count && (host->driver || patient->installed);
    if (!knows_enough || !patient->env->python)
        return needs_the_machine(patient);
    if (!patient->installed)
        return afresh(patient, patient->framework, (struct specs){0});
    struct cure cure = other_build(patient, (struct range){0});
    if (cure.text)
        return getting(patient, cure);
    return saying(
        str_format(patient->arena,
                   "The catalog has no other build of %s that works on this machine with Python %s",
                   package_title(patient->framework), patient->env->python));
}

static struct cure for_extension(const struct patient *patient)
{
    struct arena *arena = patient->arena;
    const char *name = patient->field[FIELD_PACKAGE];
    const struct package *package = name ? catalog_package(patient->maker->catalog, name) : NULL;
    const struct build *base = patient->installed ? patient->installed->row : NULL;
    if (!package)
        return no_cure;
    if (!base || !patient->env->python)
        return needs_the_machine(patient);
    const struct installed_framework *old = python_env_find(patient->env, package);
    if (old)
        return offered(patient,
                       str_format(arena, "These commands replace %s", installed_title(arena, old)),
                       cure_extension_build(patient->maker, patient->env, old));
    struct specs specs = {0};
    VEC_PUSH(arena, &specs, spec_make(arena, base->package, IS_EQUAL, base->version, base->build));
    return afresh(patient, package, specs);
}

static struct range wanted_cudas(const struct patient *patient)
{
    struct specs specs = wanted_specs(patient);
    struct range range = {0};
    FOR_EACH (release, catalog_cuda(patient->maker->catalog))
        if (specs_name(&specs, PACKAGE_CUDA) && specs_allow(&specs, PACKAGE_CUDA, release->series))
            range = (struct range){range.low ? range.low : release->series, release->series};
    return range;
}

/* Where no toolkit that will do suits the framework, that has to change too. */
static struct cure for_compiling(const struct patient *patient)
{
    struct arena *arena = patient->arena;
    const struct installed_framework *old = patient->installed;
    struct cure cure = switch_as_wanted(patient, SWITCH_TO_COMPILE);
    struct range cudas = wanted_cudas(patient);
    if (cure.text || !old || !old->cuda || !cudas.low || range_holds(cudas, old->cuda))
        return in_this_shell(patient, cure);
    const char *problem = str_format(arena, "%s is for CUDA %s, so it has to change too",
                                     installed_title(arena, old), old->cuda);
    if (patient->env->python)
        cure = other_build(patient, cudas);
    if (!cure.commands.count)
        return saying(problem);
    cure = getting(patient, cure_then(arena, cure, switch_to_own_toolkit(patient)));
    cure.text = str_format(arena, "%s. %s", problem, cure.text);
    return cure;
}

/* No library cures a stale build in torch's cache, and an extension's right build beats one. */
static struct cure for_loading(const struct patient *patient)
{
    if (patient->field[FIELD_JIT])
        return no_cure;
    struct cure cure = for_extension(patient);
    return cure.commands.count ? cure
                               : in_this_shell(patient, switch_as_wanted(patient, SWITCH_TO_LOAD));
}

static struct cure for_pip(const struct patient *patient)
{
    struct strlist requirements = str_split(patient->arena, patient->specs, " ");
    return requirements.count ? offered(patient, "Run this with the environment active",
                                        cure_install(patient->maker, patient->env, requirements,
                                                     (struct strlist){0}))
                              : no_cure;
}

/* Only the environment shows whether MKL came from conda or from pip, and the other installer would
 * put its copy over the first. */
static struct cure for_mkl(const struct patient *patient)
{
    struct arena *arena = patient->arena;
    const struct python_env *env = patient->env;
    if (!patient->is_here || !env->prefix)
        return needs_the_machine(patient);
    struct strlist older = str_split(arena, patient->specs, " ");
    struct records conda = records_of_conda(arena, env->prefix),
                   dists = dists_in(arena, &env->site_dirs);
    struct cure cure = no_cure;
    if (records_find(&conda, "mkl"))
        cure = cure_conda_install(patient->maker, env->prefix, older);
    else if (records_find(&dists, "mkl"))
        cure = cure_install(patient->maker, env, older, (struct strlist){0});
    return offered(patient, "This installs the older MKL", cure);
}

static struct cure exporting(const struct patient *patient, const char *setting)
{
    struct arena *arena = patient->arena;
    return cure_of_lines(arena, strlist_of(arena, str_format(arena, "export %s", setting), NULL));
}

static struct cure then_exporting(const struct patient *patient, struct cure cure,
                                  const char *setting)
{
    if (cure.commands.count)
        cure = cure_then(patient->arena, cure, exporting(patient, setting));
    return in_this_shell(patient, cure);
}

static struct cure for_ptxas(const struct patient *patient)
{
    return then_exporting(patient, switch_for_ptxas(patient),
                          "TRITON_PTXAS_PATH=\"$CUDA_HOME/bin/ptxas\"");
}

static struct cure for_xla(const struct patient *patient)
{
    return then_exporting(
        patient, switch_as_wanted(patient, SWITCH_TO_COMPILE),
        "XLA_FLAGS=\"${XLA_FLAGS:+$XLA_FLAGS }--xla_gpu_cuda_data_dir=$CUDA_HOME\"");
}

static struct cure for_targets(const struct patient *patient)
{
    const struct gpus *gpus = &patient->maker->hosts->items[0].gpus;
    if (gpus->count != 1)
        return no_cure;
    int sm = gpus->items[0].sm;
    return cure_for(patient->arena, "This sets it for the GPU of this log",
                    exporting(patient, str_format(patient->arena, "TORCH_CUDA_ARCH_LIST=%d.%d",
                                                  sm / 10, sm % 10)));
}

/* The reporter's machine, with what this message adds. */
static struct hosts hosts_of(struct arena *arena, const struct reporter *reporter,
                             const struct ruling *ruling)
{
    const char *const *field = ruling->fields.of;
    struct host host = reporter->hosts.items[0];
    const struct gpu *only = reporter_gpu(reporter);
    host.gpus.count = host.gpus.capacity = 0;
    host.gpus.items = NULL;
    /* A compiler's message names a target, which need not be the GPU's. */
    int sm = field[FIELD_SM] && str_eq(ruling->diagnosis->code, "gpu-arch")
                 ? sm_parse(field[FIELD_SM])
                 : 0;
    if (sm)
        VEC_PUSH(arena, &host.gpus, (struct gpu){.name = str_format(arena, "sm_%d", sm), .sm = sm});
    else if (only)
        VEC_PUSH(arena, &host.gpus, *only);
    if (!host.driver && field[FIELD_DRIVER] && version_part(field[FIELD_DRIVER], 0) >= 100)
        host.driver = field[FIELD_DRIVER];
    struct hosts hosts = {0};
    VEC_PUSH(arena, &hosts, host);
    return hosts;
}

struct cure cure_of_ruling(const struct context *ctx, const struct inquiry *inquiry,
                           const struct ruling *ruling)
{
    static const struct {
        const char *name;
        struct cure (*make)(const struct patient *patient);
    } makers[] = {{"compile", for_compiling},
                  {"extension", for_extension},
                  {"framework", for_framework},
                  {"load", for_loading},
                  {"mkl", for_mkl},
                  {"pip", for_pip},
                  {"ptxas", for_ptxas},
                  {"targets", for_targets},
                  {"xla", for_xla}};
    const struct reporter *reporter = inquiry->reporter;
    const char *const *field = ruling->fields.of;
    const char *cell = ruling->diagnosis->cure, *own = cell ? str_after(cell, " ") : NULL;
    const char *specs = own ? fields_fill(ctx->arena, own, &ruling->fields) : field[FIELD_SPEC];
    if (!cell || (own && !specs))
        return no_cure;
    struct hosts hosts = hosts_of(ctx->arena, reporter, ruling);
    struct cure_maker maker = {ctx, inquiry->catalog, &hosts,
                               .installations = reporter->installations};
    const struct package *framework =
        field[FIELD_FRAMEWORK] ? catalog_package(inquiry->catalog, field[FIELD_FRAMEWORK]) : NULL;
    framework = package_is_framework(framework) ? framework : NULL;
    struct patient patient = {.arena = ctx->arena,
                              .maker = &maker,
                              .env = &reporter->python,
                              .field = field,
                              .code = ruling->diagnosis->code,
                              .specs = specs,
                              .framework = framework,
                              .installed = python_env_find(&reporter->python, framework),
                              .is_here = reporter->is_here};
    if (field[FIELD_PACKAGE] && str_eq(cell, "framework") && ruling->of_stack)
        return for_extension(&patient);
    for (size_t i = 0; i < COUNT_OF(makers); i++)
        if (str_starts(cell, makers[i].name))
            return makers[i].make(&patient);
    return no_cure;
}
