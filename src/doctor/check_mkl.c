/* Builds of torch that count on symbols which MKL no longer has. */
#include "doctor/check_packages.h"
#include "python/dist_info.h"

bool report_new_mkl(struct subject *subject, const struct object *object, const char *symbol)
{
    struct doctor *doctor = subject->doctor;
    struct arena *arena = doctor->arena;
    if (!str_starts(symbol, "iJIT_") || !subject->interpreter)
        return false;
    const struct python_env *env = &subject->interpreter->env;
    struct records conda = records_of_conda(arena, env->prefix);
    const struct record *by_conda = records_find(&conda, "mkl"),
                        *mkl = by_conda ? by_conda
                                        : records_find(interpreter_dists(&doctor->python,
                                                                         subject->interpreter),
                                                       "mkl");
    if (!mkl || version_compare(mkl->version, "2024.1") < 0)
        return false;
    struct strlist older = strlist_of(arena, "mkl<2024.1", NULL);
    doctor_report(
        doctor,
        (struct sighting){
            .cause = str_format(arena, "mkl %s", env->prefix),
            .weight = WEIGHT_STOPS_LOADING,
            .code = "python-dependency",
            .message = str_format(
                arena, "%s needs %s, which MKL has not had since 2024.1, and mkl %s is installed",
                subject_name(subject, object->path), str_printable(arena, symbol),
                str_printable(arena, mkl->version)),
            .fix = cure_for(
                arena, "install an older MKL",
                by_conda ? cure_conda_install(doctor_maker(doctor), env->prefix, older)
                         : cure_install(doctor_maker(doctor), env, older, (struct strlist){0})),
            .file = object->path,
            .chain = subject_chain(subject, object)});
    return true;
}
