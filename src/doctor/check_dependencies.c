#include "base/path.h"
#include "doctor/check_packages.h"
#include "doctor/fixes.h"
#include "doctor/package_fixes.h"
#include "python/dist_info.h"
#include "python/naming.h"

/* Far above any real wheel's. Each demand is compared with every other on the same package. */
enum { MOST_CLAUSES = 64, MOST_DEMANDS_ON_ONE = 8 };

/* What one distribution asks of another that is installed. */
struct demand {
    const struct record *from, *on;
    struct dist_need need;
    bool is_cap; /* The catalog knows of it, and the wheel does not say it. */
};

struct demands {
    VEC_OF(struct demand);
};

static bool is_met(struct arena *arena, const struct demand *demand)
{
    return need_allows(arena, &demand->need.spec, demand->on->version);
}

static void add_demand(struct arena *arena, const struct records *dists, struct demand demand,
                       struct demands *demands)
{
    FOR_EACH (dist, dists)
        if (str_eq(dist->name, demand.need.name))
            demand.on = dist;
    size_t clauses = demand.need.spec.clauses.count, alike = 0;
    if (!demand.on || !clauses || clauses > MOST_CLAUSES)
        return;
    for (size_t i = demands->count; i-- && demands->items[i].from == demand.from;)
        alike += demands->items[i].on == demand.on;
    if (alike < MOST_DEMANDS_ON_ONE)
        VEC_PUSH(arena, demands, demand);
}

static struct demands demands_in(struct doctor *doctor, struct interpreter *interpreter)
{
    struct arena *arena = doctor->arena;
    const struct records *dists = interpreter_dists(&doctor->python, interpreter);
    struct demands demands = {0};
    FOR_EACH (wheel, &interpreter->env.frameworks) {
        const struct record *from = records_find(dists, wheel->distribution);
        /* conda's builds are patched for the packages beside them. */
        const struct builds *builds =
            official_builds(doctor->catalog, wheel->package, wheel->version);
        if (!from || wheel->from_conda || !builds->count)
            continue;
        struct prerequisites caps =
            catalog_caps(doctor->catalog, wheel->row ? wheel->row : builds->items);
        FOR_EACH (cap, &caps) {
            const struct spec *spec = (*cap)->either.items;
            if ((*cap)->package && (*cap)->package->kind == KIND_DEPENDENCY)
                add_demand(arena, dists,
                           (struct demand){from, .is_cap = true,
                                           .need = {package_name(spec->package),
                                                    spec_text_for_pip(arena, spec), *spec}},
                           &demands);
        }
    }
    FOR_EACH (dist, dists) {
        struct dist_needs needs = dist_needs(arena, doctor->catalog, dist, interpreter->env.python);
        FOR_EACH (need, &needs)
            add_demand(arena, dists, (struct demand){dist, .need = *need}, &demands);
    }
    return demands;
}

static bool is_wheel(struct doctor *doctor, const struct record *dist)
{
    struct distribution known;
    return distribution_lookup(doctor->arena, doctor->catalog, dist->name, &known);
}

/* Bounds are often tighter than need be, and most packages serve only a part of a framework. These
 * two are used by all of it, and break it at a known release or across a major. */
static enum weight weight_of(const struct demand *demand)
{
    const struct record *on = demand->on;
    if (!str_has_word("numpy protobuf", on->name))
        return WEIGHT_WARNING;
    FOR_EACH (clause, &demand->need.spec.clauses) {
        const struct spec bound = {demand->need.spec.package, .clauses = {clause, 1, 1}};
        bool is_major = version_part(clause->version, 0) != version_part(on->version, 0) ||
                        (clause->relation == IS_LESS && !version_part(clause->version, 1));
        if (!spec_allows(&bound, on->version) && (demand->is_cap || is_major))
            return WEIGHT_ERROR;
    }
    return WEIGHT_WARNING;
}

static bool has_ceiling(const struct spec *spec)
{
    return !spec_allows(spec, "99999");
}

/* Whatever else bounds that package is named too, or pip would trade one break for another. One
 * that cannot be met beside it is given to pip without a version, which then finds a release that
 * can. */
static struct cure fix_dependency(struct doctor *doctor, const struct python_env *env,
                                  const struct demands *demands, const struct demand *unmet)
{
    struct arena *arena = doctor->arena;
    struct strlist requirements = strlist_of(arena, unmet->need.text, NULL), moved = {0};
    FOR_EACH (other, demands) {
        if (other->on != unmet->on || other == unmet)
            continue;
        if (!specs_clash(arena, &unmet->need.spec, &other->need.spec)) {
            if (is_wheel(doctor, other->from) || has_ceiling(&other->need.spec))
                strlist_add_new(arena, &requirements, other->need.text);
        } else if (is_wheel(doctor, other->from)) {
            return in_words(str_format(
                arena,
                "keep %s and %s in environments of their own, or change one: the second needs %s",
                dist_title(arena, unmet->from), dist_title(arena, other->from),
                str_printable(arena, other->need.text)));
        } else {
            strlist_add_new(arena, &moved, other->from->name);
        }
    }
    struct buf goal = {.arena = arena};
    buf_format(&goal, "install a release of %s that fits", str_printable(arena, unmet->on->name));
    if (moved.count)
        buf_format(&goal, ", and of %s with it",
                   str_printable(arena, strlist_prose(arena, &moved, "and")));
    strlist_extend(arena, &requirements, &moved);
    return cure_for(arena, buf_text(&goal),
                    cure_install(doctor_maker(doctor), env, requirements, (struct strlist){0}));
}

static void report_dependency(struct doctor *doctor, struct interpreter *interpreter,
                              const struct demands *demands, const struct demand *unmet)
{
    struct arena *arena = doctor->arena;
    struct strlist libraries = {0};
    struct dist_files files = {0};
    if (str_starts(unmet->on->name, "nvidia-"))
        files = dist_files(arena, unmet->on, LIBRARY_NAMES);
    FOR_EACH (file, &files)
        strlist_push(arena, &libraries, file->path);
    doctor_suspect(doctor,
                   (struct sighting){
                       .cause = str_format(arena, "dependency %s", unmet->on->path),
                       .weight = weight_of(unmet),
                       .code = "python-dependency",
                       .message = str_format(
                           arena, "%s %s %s, but %s is installed", dist_title(arena, unmet->from),
                           unmet->is_cap ? "works only with" : "requires",
                           str_printable(arena, unmet->need.text), dist_title(arena, unmet->on)),
                       .fix = fix_dependency(doctor, &interpreter->env, demands, unmet),
                       .file = unmet->on->path},
                   &libraries);
}

/* A package that the catalog lacks, and that was built for another release of a framework. */
static void report_pin(struct doctor *doctor, struct interpreter *interpreter,
                       const struct demand *unmet)
{
    struct arena *arena = doctor->arena;
    const struct package *package = unmet->need.spec.package;
    const struct installed_framework *framework = python_env_find(&interpreter->env, package);
    const struct owner *owner = owner_of_dist(doctor, interpreter, unmet->from);
    if (!framework || owner->wheel || !owner->built.names_release ||
        need_allows(arena, &unmet->need.spec, framework->version))
        return;
    bool is_compiled = dist_files(arena, unmet->from, LIBRARY_NAMES).count > 0;
    const char *installed = installed_title(arena, framework);
    /* Python code often works beyond its pin, so that is no reason to replace a framework. */
    struct cure fix =
        is_compiled
            ? fix_extension(doctor, interpreter, owner, package, (struct target){.text = installed})
            : in_words(str_format(arena, "if it fails, install a release of %s that takes %s",
                                  owner->title, installed));
    doctor_report(
        doctor,
        (struct sighting){.cause = str_format(arena, "abi %s", owner->key),
                          .weight = WEIGHT_WARNING,
                          .code = is_compiled ? "framework-abi" : "python-dependency",
                          .message = str_format(arena, "%s requires %s, but %s is installed",
                                                dist_title(arena, unmet->from),
                                                str_printable(arena, unmet->need.text), installed),
                          .fix = fix,
                          .file = unmet->from->path});
}

/* An extension against its framework is python/fit.c's to judge, but JAX against its own jaxlib is
 * not. */
static bool is_between_wheels(struct doctor *doctor, const struct demand *demand)
{
    struct distribution from;
    return package_is_wheel(demand->need.spec.package) &&
           distribution_lookup(doctor->arena, doctor->catalog, demand->from->name, &from) &&
           from.package != demand->need.spec.package;
}

void check_dependencies(struct doctor *doctor, struct interpreter *interpreter)
{
    if (!interpreter->env.frameworks.count)
        return;
    struct demands demands = demands_in(doctor, interpreter);
    FOR_EACH (demand, &demands) {
        if (is_met(doctor->arena, demand))
            continue;
        if (package_is_framework(demand->need.spec.package) && !is_wheel(doctor, demand->from))
            report_pin(doctor, interpreter, demand);
        else if (is_wheel(doctor, demand->from) && !is_between_wheels(doctor, demand))
            report_dependency(doctor, interpreter, &demands, demand);
    }
}
