/* Libraries of two CUDA releases in one process. */
#include "base/path.h"
#include "doctor/check_builder.h"
#include "doctor/fixes.h"
#include "doctor/jit_cache.h"
#include "doctor/nvidia.h"
#include "doctor/package_fixes.h"
#include "doctor/subject.h"
#include "python/tags.h"

/* The CUDA that the process is meant to have, and what says so. */
struct expectation {
    struct range cuda;
    const char *witness;
};

/* The framework decides; without one, the files nearest to the subject do. */
static struct expectation expected_cuda(const struct subject *subject)
{
    struct doctor *doctor = subject->doctor;
    const struct framework *framework = subject->framework;
    if (framework && framework->cuda.low)
        return (struct expectation){framework->cuda,
                                    str_format(subject->arena, "%s uses CUDA %s", framework->title,
                                               cuda_range_text(doctor, framework->cuda))};
    struct expectation expected = {0};
    const struct object *witness = NULL;
    FOR_EACH (entry, &subject->scope) {
        struct range own = object_cuda_sonames(doctor, entry->object);
        if (!own.low || !ranges_overlap(expected.cuda, own))
            continue;
        struct range narrower = ranges_meet(expected.cuda, own);
        if (narrower.low != expected.cuda.low || narrower.high != expected.cuda.high)
            witness = entry->object;
        expected.cuda = narrower;
    }
    if (witness)
        expected.witness =
            str_format(subject->arena, "%s uses CUDA %s", subject_name(subject, witness->path),
                       cuda_range_text(doctor, expected.cuda));
    return expected;
}

static bool disagrees(struct doctor *doctor, struct range expected, struct range found)
{
    return !ranges_overlap(expected, found) &&
           !ranges_overlap(cuda_family(doctor, expected), cuda_family(doctor, found));
}

/* An RPATH wins over any switch, so there the copy itself has to go. */
static struct cure fix_vendor_library(struct subject *subject, const struct object *library,
                                      struct range expected, struct specs specs)
{
    struct doctor *doctor = subject->doctor;
    struct arena *arena = doctor->arena;
    const struct nvidia_library *vendor = nvidia_object(doctor, library);
    const char *goal = str_format(
        arena, "replace %s with a build of %s for CUDA %s", str_printable(arena, library->path),
        package_title(vendor->package), cuda_range_text(doctor, expected));
    const char *prefix = path_parent(arena, path_real(arena, library->origin));
    VEC_PUSH(arena, &specs, library_spec(arena, vendor));
    if (library->found_by == FOUND_BY_PRELOAD)
        return fix_drop_preload(doctor, library->path);
    if (library->found_by != FOUND_BY_RPATH && library->found_by != FOUND_BY_PATH)
        return cure_for(arena, goal, fix_switch(doctor, &specs));
    if (!path_is_dir(path_join(arena, prefix, "conda-meta")))
        return in_words(
            str_format(arena, "%s; an RPATH leads there, so no switch would help", goal));
    const char *toolkit = str_format(
        arena, "%s=%s", version_part(expected.low, 0) < 12 ? "cudatoolkit" : "cuda-version",
        expected.low);
    return cure_for(
        arena, goal,
        cure_conda_install(
            doctor_maker(doctor), prefix,
            strlist_of(arena, spec_text(arena, &specs.items[specs.count - 1]), toolkit, NULL)));
}

/* A file that names no release of its framework may still show that it suits the installed one:
 * it finds every symbol there. TensorFlow keeps its interface for ops from one minor release to the
 * next, and torch does not. */
static struct cure keeping_file(struct subject *subject, const struct object *file,
                                struct range built_for)
{
    struct doctor *doctor = subject->doctor;
    const struct framework *framework = subject->framework;
    const char *python = module_python(subject->arena, file->path);
    if (!framework || framework->installed->from_conda || file != subject_root(subject) ||
        (python && !str_eq(python, framework->env->python)) || framework_symbol_lacked(subject))
        return (struct cure){0};
    return cure_other_build(doctor_maker(doctor), framework->env, framework->installed, built_for,
                            package_is(subject->extends, "tensorflow") ? NEXT_MINOR : SAME_RELEASE);
}

static void fix_other_cuda(struct subject *subject, const struct object *requester,
                           struct range expected, struct range built_for, struct sighting *sighting)
{
    struct doctor *doctor = subject->doctor;
    struct arena *arena = subject->arena;
    const struct framework *framework = subject->framework;
    const struct nvidia_library *vendor = nvidia_object(doctor, requester);
    struct target target = {.text =
                                str_format(arena, "CUDA %s", cuda_range_text(doctor, expected))};
    struct specs specs =
        framework && framework->installed->cuda && (!vendor || vendor->package == PACKAGE_CUDA)
            ? framework_specs(doctor, framework)
            : cuda_specs(doctor, expected);
    /* Two toolkits share this library's soname, and the loader has found the wrong one's. */
    if (vendor && vendor->package == PACKAGE_CUDA && !vendor->is_add_on) {
        sighting->cause = str_format(arena, "missing %s", cuda_range_text(doctor, expected));
        sighting->fix = fix_switch_to(doctor, "put the right toolkit's libraries first", &specs);
        return;
    }
    if (vendor && vendor->package != PACKAGE_CUDA) {
        sighting->fix = fix_vendor_library(subject, requester, expected, specs);
        return;
    }
    struct cure cure = fix_file(subject, requester->path, target);
    if (in_jit_cache(doctor, requester->path)) {
        sighting->cause = str_format(arena, "cached and %s", sighting->cause);
        sighting->step = cure;
        if (framework)
            sighting->fix = fix_builder(doctor, framework);
        return;
    }
    const struct owner *owner = owner_of_file(doctor, subject->interpreter, requester->path);
    if (owner->dist || owner->wheel)
        sighting->cause = str_format(arena, "abi %s", owner->key);
    if (owner->wheel && package_is_extension(owner->wheel->package))
        sighting->code = "toolkit-mismatch";
    sighting->fix = cure;
    if (cure.commands.count || owner->built.names_release ||
        doctor_has_reported(doctor, sighting->cause))
        return;
    if (!owner->dist && !owner->wheel)
        cure.text = str_format(
            arena, "%s; %s", cure.text,
            fix_compiler(doctor, str_format(arena, "to compile with %s", target.text), &specs)
                .text);
    struct cure other = keeping_file(subject, requester, built_for);
    sighting->fix = other.text
                        ? (struct cure){str_format(arena, "%s; or keep the file and move to %s",
                                                   cure.text, other.text),
                                        other.commands}
                        : cure;
}

static bool report_if_other(struct subject *subject, struct expectation expected,
                            const struct object *requester, const struct need *need)
{
    struct doctor *doctor = subject->doctor;
    struct arena *arena = subject->arena;
    const struct nvidia_library *library = nvidia_library(doctor, need->name);
    if (!library || !disagrees(doctor, expected.cuda, library->cuda))
        return false;
    struct range built_for = object_cuda_sonames(doctor, requester);
    bool consistent = ranges_overlap(built_for, library->cuda);
    built_for = consistent ? built_for : library->cuda;
    const char *release = cuda_range_text(doctor, built_for);
    const char *name = subject_name(subject, requester->path);
    const struct nvidia_library *vendor = nvidia_object(doctor, requester);
    if (vendor && vendor->package != PACKAGE_CUDA)
        name = str_format(arena, "%s (%s)", package_title(vendor->package), name);
    /* A stale extension fails for want of its library; a stale dependency drags in a
     * second CUDA. */
    bool stale = !need->object && consistent && requester == subject_root(subject);
    enum weight weight = subject_weight(subject, true);
    struct sighting sighting = {
        .cause = str_format(arena, "built for %s beside %s", release, expected.cuda.low),
        .weight = need->object && weight > WEIGHT_ERROR ? WEIGHT_ERROR : weight,
        .code = stale ? "missing-library" : "mixed-cuda",
        .message =
            str_format(arena, "%s %s CUDA %s and %s %s%s, but %s%s", name,
                       consistent ? "was built for" : "is also linked with", release,
                       need->object ? "loads" : "needs", subject_name(subject, need->name),
                       need->object ? "" : ", which the loader cannot find", expected.witness,
                       need->object ? ": the two meet in one process" : ""),
        .file = requester->path,
        .chain = subject_chain_to(subject, requester, need)};
    if (sighting.weight != WEIGHT_NONE &&
        doctor_confirm(doctor, requester->path, sighting.message, sighting.chain))
        return true;
    if (sighting.weight != WEIGHT_NONE)
        fix_other_cuda(subject, requester, expected.cuda, built_for, &sighting);
    doctor_report(doctor, sighting);
    return true;
}

bool report_other_cuda(struct subject *subject, const struct object *requester,
                       const struct need *need)
{
    return report_if_other(subject, expected_cuda(subject), requester, need);
}

/* Before CUDA 11 two releases may share a soname, and only the GPU code tells them apart. */
static void check_same_soname(struct subject *subject, struct expectation expected,
                              const struct object *object)
{
    struct doctor *doctor = subject->doctor;
    struct arena *arena = subject->arena;
    const struct nvidia_library *library = nvidia_object(doctor, object);
    bool from_outside = object->found_by == FOUND_BY_LIBRARY_PATH ||
                        object->found_by == FOUND_BY_CACHE || object->found_by == FOUND_BY_DEFAULT;
    if (!library || !library->cuda.low || !from_outside ||
        catalog_minors_mix(doctor->catalog, expected.cuda.high) ||
        !ranges_overlap(expected.cuda, library->cuda))
        return;
    const char *release = object_cuda_release(doctor, object);
    if (!release || !range_holds(library->cuda, release) || range_holds(expected.cuda, release))
        return;
    struct specs specs = cuda_specs(doctor, expected.cuda);
    doctor_report(
        doctor,
        (struct sighting){
            .cause = str_format(arena, "shadow %s", path_real(arena, object->origin)),
            .weight = WEIGHT_WARNING,
            .code = "mixed-cuda",
            .message = str_format(arena, "the %s that the loader finds is that of CUDA %s, but %s",
                                  subject_name(subject, object->path), release, expected.witness),
            .fix = fix_switch_to(doctor, "put one toolkit's libraries first", &specs),
            .file = object->path,
            .chain = subject_chain(subject, object)});
}

void check_mixing(struct subject *subject)
{
    struct expectation expected = expected_cuda(subject);
    if (!expected.cuda.low)
        return;
    FOR_EACH (entry, &subject->scope) {
        const struct object *object = entry->object;
        const struct nvidia_library *own = nvidia_object(subject->doctor, object);
        /* A library of the other toolkit is the victim of whatever asked for it. */
        if (own && disagrees(subject->doctor, expected.cuda, own->cuda))
            continue;
        const struct need *witness = NULL;
        FOR_EACH (need, &object->needs)
            if (object_loads(need->object) && str_starts(need->name, "libcudart") &&
                report_if_other(subject, expected, object, need))
                witness = need;
        FOR_EACH (need, &object->needs)
            if (!witness && object_loads(need->object) &&
                report_if_other(subject, expected, object, need))
                witness = need;
        check_same_soname(subject, expected, object);
    }
}
