/* bitsandbytes has one library for each CUDA, and opens the one that is named after torch's. */
#include "base/env.h"
#include "doctor/check_opened.h"
#include "doctor/package_fixes.h"
#include "python/tags.h"

/* From 0.50 on it takes the nearest of that major. */
static bool has_library_for(const struct installed_framework *wheel, const char *cuda, bool exactly)
{
    const char *nearest = built_for_cuda(&wheel->built, cuda);
    return exactly || version_compare(wheel->version, "0.50") < 0
               ? str_eq(nearest, cuda)
               : version_part(nearest, 0) == version_part(cuda, 0);
}

void check_bitsandbytes(struct doctor *doctor, struct interpreter *interpreter)
{
    struct arena *arena = doctor->arena;
    const struct python_env *env = &interpreter->env;
    const struct installed_framework *wheel = python_env_named(env, "bitsandbytes"),
                                     *torch = python_env_named(env, "torch");
    if (!wheel || !torch || !torch->cuda || !wheel->built.cudas.count)
        return;
    const char *chosen = env_value(&doctor->ctx->env, "BNB_CUDA_VERSION");
    const char *cuda = chosen ? tag_cuda(arena, str_format(arena, "cu%s", chosen)) : torch->cuda;
    if (cuda && has_library_for(wheel, cuda, chosen))
        return;
    struct cure fix =
        cure_for(arena, "let it choose by itself",
                 cure_of_lines(arena, strlist_of(arena, "unset BNB_CUDA_VERSION", NULL)));
    if (!chosen)
        fix = fix_extension(
            doctor, interpreter, owner_of_wheel(doctor, interpreter, wheel), torch->package,
            (struct target){.text = str_format(arena, "CUDA %s", cuda), .keeps_framework = true});
    doctor_report(
        doctor,
        (struct sighting){
            .cause = str_format(arena, "abi %s", wheel->dir),
            .weight = WEIGHT_STOPS_LOADING,
            .code = "missing-library",
            .message = str_format(
                arena,
                "%s opens libbitsandbytes_cuda%s.so, after %s, but has libraries only for CUDA %s",
                installed_title(arena, wheel),
                chosen ? str_printable(arena, chosen) : str_replace(arena, cuda, ".", ""),
                chosen ? "BNB_CUDA_VERSION"
                       : str_format(arena, "the CUDA of %s", installed_title(arena, torch)),
                strlist_prose(arena, &wheel->built.cudas, "and")),
            .fix = fix,
            .file = wheel->dir});
}
