/* Which toolkit a log calls for. */
#include "base/quote.h"
#include "explain/patient.h"

struct specs wanted_specs(const struct patient *patient)
{
    struct strlist words = str_split(patient->arena, patient->specs, " ");
    struct specs specs = {0};
    if (specs_parse(patient->arena, catalog_packages(patient->maker->catalog), &words, &specs))
        return (struct specs){0};
    /* The third number in a log is mostly nvcc's own, which names no release. */
    FOR_EACH (spec, &specs)
        FOR_EACH (clause, &spec->clauses)
            if (spec->package == PACKAGE_CUDA && clause->relation == IS_PREFIX && clause->version)
                clause->version = version_cut(patient->arena, clause->version, 2);
    return specs;
}

static const char *framework_cuda(const struct patient *patient)
{
    return patient->installed ? patient->installed->cuda : NULL;
}

static struct cure install_and_switch(const struct patient *patient, const char *specs,
                                      const char *options)
{
    struct arena *arena = patient->arena;
    return cure_of_lines(
        arena, strlist_of(arena, str_format(arena, "cudaenv install%s --yes", specs),
                          str_format(arena, "eval \"$(cudaenv env%s%s)\"", specs, options), NULL));
}

struct cure switch_to_own_toolkit(const struct patient *patient)
{
    return install_and_switch(patient, "", "");
}

static struct cure switch_to(const struct patient *patient, struct specs specs,
                             enum switch_purpose purpose)
{
    struct arena *arena = patient->arena;
    /* A compiler needs these by name: `install` passes over what a wheel brings. */
    const struct package *const named[] = {PACKAGE_CUDA, PACKAGE_GCC};
    for (size_t i = 0; i < COUNT_OF(named) && purpose == SWITCH_TO_COMPILE; i++)
        if (!specs_name(&specs, named[i]))
            specs = specs_with(arena, &specs, (struct spec){.package = named[i]});
    struct cure solved = cure_switch(patient->maker, &specs, purpose);
    if (!solved.commands.count)
        return solved;
    if (patient->is_here)
        return cure_of_lines(arena, solved.commands);
    /* The log does not show that machine's disk, so the specs stay open for its own solver. */
    struct strlist words = specs_texts(arena, &specs);
    return install_and_switch(patient, str_format(arena, " %s", sh_join(arena, &words)),
                              purpose == SWITCH_TO_LOAD ? " --libs always" : "");
}

/* With nothing else to go by, the oldest major that will do is the smallest change. */
static struct cure switch_to_oldest(const struct patient *patient, struct specs specs,
                                    enum switch_purpose purpose)
{
    struct spec *cuda = specs.items;
    if (cuda->package != PACKAGE_CUDA || !cuda->clauses.count ||
        cuda->clauses.items[0].relation != IS_AT_LEAST)
        return switch_to(patient, specs, purpose);
    /* A newer major that is on disk is less trouble still: it needs no line that installs. */
    struct cure cure = patient->is_here ? switch_to(patient, specs, purpose) : (struct cure){0};
    cure = cure.commands.count == 1 ? cure : (struct cure){0};
    const struct spec wanted = *cuda;
    const char *least = wanted.clauses.items[0].version;
    const struct cuda_releases *all = catalog_cuda(patient->maker->catalog);
    long newest = version_part(all->items[all->count - 1].series, 0);
    for (long major = version_part(least, 0); major <= newest && !cure.commands.count; major++) {
        const char *next = str_format(patient->arena, "%ld", major + 1);
        bool ends_sooner =
            wanted.clauses.count > 1 && version_compare(wanted.clauses.items[1].version, next) < 0;
        *cuda = spec_make(patient->arena, PACKAGE_CUDA, IS_AT_LEAST, least, NULL);
        VEC_PUSH(patient->arena, &cuda->clauses,
                 ends_sooner ? wanted.clauses.items[1] : (struct clause){IS_LESS, next});
        cure = switch_to(patient, specs, purpose);
    }
    return cure;
}

static struct spec spec_of_installed(const struct patient *patient)
{
    const struct build *row = patient->installed->row;
    return row ? spec_make(patient->arena, row->package, IS_EQUAL, row->version, row->build)
               : spec_make(patient->arena, PACKAGE_CUDA, IS_PREFIX, patient->installed->cuda, NULL);
}

struct cure switch_as_wanted(const struct patient *patient, enum switch_purpose purpose)
{
    struct arena *arena = patient->arena;
    struct specs specs = wanted_specs(patient);
    bool compiles = purpose == SWITCH_TO_COMPILE, names_cuda = specs_name(&specs, PACKAGE_CUDA);
    if (!specs.count && !compiles)
        return (struct cure){0};
    if (framework_cuda(patient) && (compiles || !names_cuda))
        return switch_to(patient, specs_with(arena, &specs, spec_of_installed(patient)), purpose);
    if (!specs.count)
        return patient->framework ? switch_to_own_toolkit(patient)
                                  : switch_to(patient, specs, purpose);
    if (names_cuda)
        return switch_to_oldest(patient, specs, purpose);
    /* cuDNN and NCCL are built for one CUDA. */
    const char *const *field = patient->field;
    const char *cuda = field[FIELD_BUILT] ? field[FIELD_BUILT] : field[FIELD_TOOLKIT];
    if (!cuda)
        return (struct cure){.text = str_format(arena,
                                                "With the program's environment active, `cudaenv "
                                                "use %s --install` sets that up",
                                                sh_quote(arena, patient->specs))};
    return switch_to(
        patient,
        specs_with(arena, &specs,
                   spec_make(arena, PACKAGE_CUDA, IS_PREFIX, version_cut(arena, cuda, 2), NULL)),
        purpose);
}

struct cure switch_for_ptxas(const struct patient *patient)
{
    struct specs specs = wanted_specs(patient);
    const char *built = framework_cuda(patient);
    if (!specs.count)
        return (struct cure){0};
    if (built && specs_allow(&specs, PACKAGE_CUDA, built))
        specs.items[0] = spec_make(patient->arena, PACKAGE_CUDA, IS_PREFIX, built, NULL);
    return switch_to_oldest(patient, specs, SWITCH_TO_COMPILE);
}
