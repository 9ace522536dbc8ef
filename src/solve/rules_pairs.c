/* The rules between two packages. */
#include "base/hash.h"
#include "solve/verdict.h"

#include <stdlib.h>
#include <string.h>

int minor_distance(const struct build *build, const struct toolkit *toolkit)
{
    const char *series = toolkit->release->series;
    if (range_holds(build->toolkits, series))
        return 0;
    bool below = !version_between(series, build->toolkits.low, NULL);
    return abs((int)(version_part(series, 1) -
                     version_part(below ? build->toolkits.low : build->toolkits.high, 1)));
}

static void check_system_libraries(struct verdict *verdict, const struct build *build,
                                   const struct toolkit *toolkit)
{
    const struct problem *problem = verdict->problem;
    const char *series = toolkit->release->series;
    if (!version_between(series, build->toolkits.low, NULL))
        REFUSE(verdict, "cuda",
               "it loads the toolkit's libraries, which must be no older than those of CUDA %s",
               build->toolkits.low);
    FOR_EACH (row, catalog_sonames(problem->catalog))
        if (!verdict->refused && range_holds(row->cuda, build->cuda) &&
            !range_holds(row->cuda, series) && str_has_word(build->loads, row->library))
            REFUSE(verdict, "cuda", "it loads %s, which CUDA %s lacks", row->soname, series);
    verdict_rests_on(verdict, build->unsure, "loads", build->package, build->version);
}

bool check_build_with_toolkit(struct verdict *verdict, const struct build *build,
                              const struct toolkit *toolkit)
{
    const struct cuda_release *release = toolkit->release;
    if (version_part(release->series, 0) != version_part(build->cuda, 0)) {
        verdict->refused = true;
        return false;
    }
    struct catalog *catalog = verdict->problem->catalog;
    const char *option = catalog_option_lacked(catalog, build, release->series);
    if (option)
        REFUSE(verdict, "cuda", "its extension builder passes %s, which nvcc has from %s", option,
               catalog_nvcc_option_since(catalog, option));
    if (range_holds(build->toolkits, release->series))
        return !verdict->refused;
    bool minors_mix = catalog_minors_mix(catalog, build->cuda);
    verdict->refused |= !minors_mix;
    if (minors_mix && !build_bundles(build, PACKAGE_CUDA))
        check_system_libraries(verdict, build, toolkit);
    CAVEAT(verdict, CAVEAT_MINOR_MISMATCH,
           "%s %s was built for CUDA %s and the toolkit is %s; that usually works, but some "
           "extensions insist on the same minor",
           package_name(build->package), build->version,
           range_text(verdict->problem->arena, build->toolkits), release->series);
    return !verdict->refused;
}

static bool break_meets_host(const struct known_break *known, const struct hosts *hosts)
{
    bool any_glibc = !known->glibc.low && !known->glibc.high;
    if (any_glibc && !known->arch)
        return true;
    FOR_EACH (host, hosts)
        if ((any_glibc || (host->glibc && range_holds(known->glibc, host->glibc))) &&
            (!known->arch || str_eq(known->arch, host->arch)))
            return true;
    return false;
}

static void check_gcc(struct verdict *verdict, const char *gcc, const struct cuda_release *release)
{
    const struct problem *problem = verdict->problem;
    if (!range_holds(release->gcc, gcc)) {
        verdict->refused = true;
        return;
    }
    FOR_EACH (known, catalog_breaks(problem->catalog)) {
        bool refuses = known->refuses;
        if ((!refuses && !verdict->notes) || !range_holds(known->cuda, release->version) ||
            !range_holds(known->gcc, gcc) || !break_meets_host(known, &problem->request->hosts))
            continue;
        if (refuses)
            REFUSE(verdict, "gcc", "%s; %s", known->problem, known->cure);
        else if (str_eq(known->effect, "note"))
            NOTE(verdict, "known-break", "with CUDA %s%s, %s; %s", release->series,
                 known->glibc.low ? str_format(problem->arena, " and glibc %s",
                                               range_text(problem->arena, known->glibc))
                 : known->gcc.low ? str_format(problem->arena, " and GCC %s", gcc)
                                  : "",
                 known->problem, known->cure);
    }
}

bool check_component_with_toolkit(struct verdict *verdict, const struct component *component,
                                  const struct toolkit *toolkit)
{
    if (component->package == PACKAGE_GCC)
        check_gcc(verdict, component->version, toolkit->release);
    else if (component->cuda &&
             version_compare_shared(component->cuda, toolkit->release->series) != 0)
        verdict->refused = true;
    return !verdict->refused;
}

const char *build_asks_of(const struct build *build, enum package component)
{
    const char *limit = component == PACKAGE_PYTHON ? build->python : build->gcc_min;
    return component < PACKAGE_GCC ? build_needs(build, component) : limit ? limit : "";
}

bool check_limit_of_build(struct verdict *verdict, const struct build *build,
                          enum package component)
{
    verdict_rests_on(verdict, build->unsure,
                     component == PACKAGE_GCC ? "gcc_min" : package_name(component), build->package,
                     build->version);
    return !verdict->refused;
}

bool component_meets(const struct component *component, const char *limit)
{
    const char *version = component->version;
    if (component->package == PACKAGE_PYTHON)
        return ranges_hold(limit, version);
    if (component->package == PACKAGE_GCC)
        return version_between(version, limit, NULL);
    return version_part(version, 0) == version_part(limit, 0) &&
           version_part(version, 1) >= version_part(limit, 1);
}

bool check_component_with_build(struct verdict *verdict, const struct component *component,
                                const struct build *build)
{
    const char *limit = build_asks_of(build, component->package);
    if (!limit)
        return !verdict->refused;
    verdict->refused |= !component_meets(component, limit);
    return check_limit_of_build(verdict, build, component->package);
}

static uint64_t with_text(uint64_t hash, const char *text)
{
    return content_hash(hash, text ? text : "", text ? strlen(text) + 1 : 1);
}

uint64_t toolkit_traits(const struct problem *problem, const struct toolkit *toolkit)
{
    const struct cuda_release *release = toolkit->release;
    uint64_t hash =
        with_text(with_text(with_text(0, release->series), release->gcc.low), release->gcc.high);
    FOR_EACH (known, catalog_breaks(problem->catalog))
        if (known->refuses && range_holds(known->cuda, release->version))
            hash = with_text(hash, known->name);
    return hash;
}

uint64_t component_traits(const struct component *component)
{
    if (component->package == PACKAGE_GCC || component->package == PACKAGE_PYTHON)
        return with_text(0, component->version);
    const long series[] = {version_part(component->version, 0),
                           version_part(component->version, 1)};
    return with_text(content_hash(0, series, sizeof series), component->cuda);
}
