#include "explain/flaws.h"

#include "python/fit.h"
#include "python/naming.h"
#include "rules/rules.h"

struct review {
    const struct inquiry *inquiry;
    struct arena *arena;
    struct catalog *catalog;
    const struct reporter *reporter;
    struct clues flaws;
};

/* `wheel` may be NULL. Gives the new flaw's fields. */
static const char **add_flaw(struct review *review, const char *variant,
                             const struct installed_framework *wheel, const char *detail)
{
    struct clue flaw = {"stack", .fields.of = {[FIELD_VARIANT] = variant, [FIELD_DETAIL] = detail}};
    if (wheel && wheel->extends)
        flaw.fields.of[FIELD_PACKAGE] = package_name(wheel->package);
    if (wheel)
        flaw.fields.of[FIELD_FRAMEWORK] =
            package_name(wheel->extends ? wheel->extends : wheel->package);
    VEC_PUSH(review->arena, &review->flaws, flaw);
    return review->flaws.items[review->flaws.count - 1].fields.of;
}

/* Among GPUs of several kinds the program may use any, so none of them is held against it. */
static struct hosts certain_hosts(const struct review *review)
{
    struct host host = review->reporter->hosts.items[0];
    host.gpus.count = reporter_gpu(review->reporter) ? 1 : 0;
    struct hosts hosts = {0};
    VEC_PUSH(review->arena, &hosts, host);
    return hosts;
}

static struct notes objections_to(const struct review *review, const struct build *build)
{
    struct hosts hosts = certain_hosts(review);
    struct notes objections = {0}, notes = {0};
    struct verdict verdict = {review->arena, review->catalog, &hosts, .objections = &objections};
    const struct candidate candidate = candidate_of_build(build);
    struct selection alone = {0};
    selection_put(review->arena, &alone, &candidate);
    if (!check_candidate(&verdict, &candidate))
        return objections;
    verdict.notes = &notes;
    check_breaks(&verdict, &alone, build->package);
    FOR_EACH (note, &notes)
        if (hosts.items[0].gpus.count && verdict.caveats & 1U << CAVEAT_KNOWN_BREAK)
            notes_add(review->arena, &objections, "break", "%s", note->message);
    return objections;
}

static void review_on_host(struct review *review, const struct installed_framework *wheel,
                           const struct builds *builds)
{
    struct notes first = {0};
    FOR_EACH (build, builds) {
        struct notes objections = objections_to(review, build);
        if (!objections.count)
            return;
        first = objections;
    }
    if (!first.count || !str_has_word("gpu driver glibc break", first.items[0].code))
        return;
    const char *words = first.items[0].message;
    add_flaw(review, first.items[0].code, wheel,
             builds->count == 1 ? words
                                : str_format(review->arena, "no build of %s suits this machine; %s",
                                             installed_title(review->arena, wheel), words));
}

static void review_beside_framework(struct review *review, const struct installed_framework *wheel)
{
    struct arena *arena = review->arena;
    const struct python_env *env = &review->reporter->python;
    const struct installed_framework *framework = python_env_find(env, wheel->extends);
    if (framework && wheel->cpu_only && framework->cuda)
        add_flaw(review, "cpu-extension", wheel,
                 str_format(arena, "%s is a CPU build, but %s is for CUDA %s",
                            installed_title(arena, wheel), installed_title(arena, framework),
                            framework->cuda));
    /* A listing may be cut short, and another minor of CUDA mostly works. */
    struct installed_framework any_build = *wheel;
    any_build.row = NULL;
    struct misfit misfit = misfit_of(arena, review->catalog, env, &any_build);
    if (misfit.kind == MISFIT_CUDA && cudas_mix(review->catalog, wheel->cuda, misfit.other->cuda)) {
        any_build.cuda = NULL;
        misfit = misfit_of(arena, review->catalog, env, &any_build);
    }
    if (misfit.kind != FITS && misfit.kind != MISFIT_ABSENT)
        add_flaw(review, misfit.kind == MISFIT_CUDA ? "cuda" : "release", wheel,
                 misfit_text(arena, wheel, &misfit));
}

/* What the build requires of an ordinary package and does not get, or NULL. */
static const struct prerequisite *unmet(const struct review *review, const struct build *build,
                                        const struct record *record)
{
    struct prerequisites all = catalog_prerequisites(review->catalog, build);
    FOR_EACH (item, &all)
        if (package_is((*item)->package, record->name) &&
            (*item)->package->kind == KIND_DEPENDENCY &&
            !prerequisite_allows(*item, record->version, NULL))
            return *item;
    return NULL;
}

static void review_dependencies(struct review *review, const struct installed_framework *wheel,
                                const struct builds *builds)
{
    struct arena *arena = review->arena;
    FOR_EACH (record, &review->reporter->records) {
        const struct prerequisite *needed = NULL;
        FOR_EACH (build, builds)
            if (!(needed = unmet(review, build, record)))
                break;
        /* Other releases of NVIDIA's wheels mostly work, and are often put there on purpose. */
        if (!needed || str_starts(record->name, "nvidia-"))
            continue;
        const char *spec = spec_text_for_pip(arena, needed->either.items);
        /* The others break only a part that few programs use. */
        bool vital = str_has_word("numpy protobuf ml-dtypes", record->name);
        const char **field = add_flaw(review, "dependency", wheel,
                                      str_format(arena, "%s needs %s, but %s %s is installed",
                                                 installed_title(arena, wheel), spec, record->name,
                                                 record->version));
        field[FIELD_NAME] = record->name;
        field[FIELD_SPEC] = spec;
        field[FIELD_TOLERATED] = vital ? NULL : "yes";
    }
}

static void review_wheel(struct review *review, const struct installed_framework *wheel)
{
    const struct reporter *reporter = review->reporter;
    const struct package *family = wheel->extends ? wheel->extends : wheel->package;
    if (reporter->framework && family != reporter->framework)
        return;
    const struct host *host = reporter->hosts.items;
    if (wheel->cpu_only && wheel->package == reporter->framework &&
        (host->gpus.count || host->driver))
        add_flaw(review, "cpu", wheel,
                 str_format(review->arena, "%s is a CPU build, though the machine has a GPU",
                            installed_title(review->arena, wheel)));
    struct builds builds = reporter_builds(review->arena, review->catalog, reporter, wheel);
    size_t before = review->flaws.count;
    if (wheel->extends)
        review_beside_framework(review, wheel);
    /* An extension shares the trouble that its framework has with the machine. */
    if (!wheel->extends || !review->flaws.count)
        review_on_host(review, wheel, &builds);
    if (!wheel->extends || review->flaws.count == before)
        review_dependencies(review, wheel, &builds);
}

static void review_compilers(struct review *review)
{
    struct arena *arena = review->arena;
    const struct reporter *reporter = review->reporter;
    const char *series = version_cut(arena, reporter->toolkit, 2), *gcc = reporter->gcc;
    const struct cuda_release *release = catalog_first_cuda(review->catalog, series);
    const struct installed_framework *torch = python_env_named(&reporter->python, "torch");
    if (torch && torch->cuda && torch->package == reporter->framework &&
        version_part(torch->cuda, 0) != version_part(series, 0))
        add_flaw(review, "nvcc", torch,
                 str_format(arena, "nvcc is of CUDA %s, but %s was built with CUDA %s", series,
                            installed_title(arena, torch), torch->cuda))[FIELD_SPEC] =
            str_format(arena, "cuda=%s", torch->cuda);
    else if (release && gcc && release->gcc.high && !toolkit_takes_gcc(release, gcc))
        add_flaw(review, "gcc", NULL,
                 str_format(arena, "CUDA %s takes GCC %s, and the host compiler is GCC %s", series,
                            range_text(arena, release->gcc), gcc))[FIELD_SPEC] =
            str_format(arena, "cuda=%s gcc", series);
}

/* TensorFlow names each library that it opens, which dates a build that the log does not name. */
static void review_opened_runtime(struct review *review)
{
    const struct gpu *gpu = reporter_gpu(review->reporter);
    const struct architecture *kind =
        gpu ? catalog_architecture(review->catalog, gpu->sm / 10 * 10) : NULL;
    FOR_EACH (clue, review->inquiry->clues)
        FOR_EACH (row, catalog_sonames(review->catalog)) {
            if (!kind || !str_eq(clue->symptom, "opened") || !str_eq(row->library, "cudart") ||
                !str_eq(row->soname, clue->fields.of[FIELD_LIBRARY]) ||
                !version_is_older(row->cuda.high, kind->first_cuda))
                continue;
            add_flaw(review, "gpu", NULL,
                     str_format(review->arena, "the program runs on CUDA %s, and %s needs CUDA %s",
                                range_text(review->arena, row->cuda), gpu_title(review->arena, gpu),
                                kind->first_cuda));
            return;
        }
}

struct clues stack_flaws(const struct inquiry *inquiry)
{
    struct review review = {inquiry, inquiry->arena, inquiry->catalog, inquiry->reporter, {0}};
    const struct reporter *reporter = inquiry->reporter;
    FOR_EACH (wheel, &reporter->python.frameworks)
        if (!wheel->extends)
            review_wheel(&review, wheel);
    FOR_EACH (wheel, &reporter->python.frameworks)
        if (wheel->extends)
            review_wheel(&review, wheel);
    if (reporter->compiles && reporter->toolkit)
        review_compilers(&review);
    if (!review.flaws.count)
        review_opened_runtime(&review);
    return review.flaws;
}
