#include "sync/proof.h"

#include "base/embedded.h"
#include "base/env.h"
#include "base/path.h"
#include "base/process.h"
#include "base/quote.h"
#include "python/installer.h"
#include "python/naming.h"
#include "python/records.h"
#include "sync/venv.h"

#include <string.h>

/* The driver may first have to compile a framework's PTX. */
enum { PROOF_TIMEOUT_S = 900, IMPORTS_TIMEOUT_S = 300 };

#define ANSWER_MARK "cudaenv-proof: "

struct subject {
    const char *name, *distribution;
    const char *module;       /* NULL if its record must tell. */
    const char *framework;    /* What to import first, or NULL. */
    struct strlist libraries; /* The sonames that it opens only when it has a GPU. */
    const char *dir;          /* The folder that it was built from, or NULL. */
    bool has_kernels;         /* Its source has some. */
    bool needs_kernels;       /* A row says that its build makes them. Others may be optional. */
};

struct subjects {
    VEC_OF(struct subject);
};

static struct subject *subject_named(const struct subjects *subjects, const char *name)
{
    FOR_EACH (subject, subjects)
        if (str_eq(subject->name, name) || str_eq(subject->distribution, name))
            return subject;
    return NULL;
}

static struct strlist opened_libraries(struct arena *arena, struct catalog *catalog,
                                       const struct installed_framework *wheel)
{
    const struct build *row = wheel->row;
    struct strlist names = str_split(arena, row ? row->loads : NULL, " "), sonames = {0};
    if (!names.count || wheel->brings_cuda || !row->cuda)
        return sonames;
    FOR_EACH (name, &names)
        if (catalog_soname(catalog, *name, row->cuda))
            strlist_push(arena, &sonames, catalog_soname(catalog, *name, row->cuda));
    if (row->cudnn)
        strlist_push(arena, &sonames,
                     str_format(arena, "libcudnn.so.%ld", version_part(row->cudnn, 0)));
    return sonames;
}

static void add_frameworks(struct arena *arena, struct catalog *catalog,
                           const struct python_env *python, bool cpu_only,
                           struct subjects *subjects)
{
    FOR_EACH (wheel, &python->frameworks)
        if (package_is_framework(wheel->package) && wheel->cpu_only == cpu_only)
            VEC_PUSH(arena, subjects,
                     (struct subject){wheel->package->name, wheel->distribution,
                                      wheel->package->name,
                                      .libraries = opened_libraries(arena, catalog, wheel)});
}

static void add_extensions(struct arena *arena, struct catalog *catalog, const char *site,
                           struct subjects *subjects)
{
    struct records records = records_of_pip(arena, site);
    FOR_EACH (record, &records) {
        struct distribution found;
        if (!distribution_lookup(arena, catalog, record->name, &found) || found.cpu_only ||
            !package_is_extension(found.package) || subject_named(subjects, found.package->name))
            continue;
        const char *folders = found.package->folders;
        const struct package *framework = catalog_framework_of(catalog, found.package);
        VEC_PUSH(arena, subjects,
                 (struct subject){found.package->name, record->name,
                                  folders ? str_slice(arena, folders, strcspn(folders, " ")) : NULL,
                                  .framework = framework ? framework->name : NULL});
    }
}

static void add_built(struct arena *arena, const struct python_env *python,
                      struct subjects *subjects)
{
    struct venv venv = {.dir = python->prefix};
    if (venv_read_record(arena, &venv))
        return;
    const char *title;
    json_t *built, *installed = venv_installed(arena, &venv);
    json_object_foreach(venv.record.sources, title, built)
    {
        const json_t *needs = json_object_get(built, "needs");
        const char *name = json_get_text(built, "name");
        if (!name || !json_object_get(installed, name) ||
            !json_is_true(json_object_get(needs, "toolkit")))
            continue;
        if (!subject_named(subjects, name))
            VEC_PUSH(arena, subjects,
                     (struct subject){name, name, .framework = json_get_text(needs, "framework")});
        struct subject *subject = subject_named(subjects, name);
        subject->dir = json_get_text(built, "dir");
        subject->has_kernels = json_is_true(json_object_get(needs, "kernels"));
        subject->needs_kernels =
            subject->has_kernels && json_is_true(json_object_get(built, "has_row"));
    }
}

static struct subjects subjects_of(struct arena *arena, struct catalog *catalog,
                                   const struct python_env *python)
{
    struct subjects subjects = {0};
    add_frameworks(arena, catalog, python, false, &subjects);
    /* Beside a GPU framework, a build for the CPU is some package's helper. Alone it is a fault. */
    if (!subjects.count)
        add_frameworks(arena, catalog, python, true, &subjects);
    FOR_EACH (site, &python->site_dirs)
        add_extensions(arena, catalog, *site, &subjects);
    add_built(arena, python, &subjects);
    return subjects;
}

static const char *last_line(struct arena *arena, const char *text)
{
    struct strlist lines = str_split(arena, text, "\r\n");
    return lines.count ? str_format(arena, ": %.300s", lines.items[lines.count - 1]) : "";
}

/* `is_limited` is set for a package that was only imported, as no computation is known for it. */
static struct stage prove(struct arena *arena, const char *interpreter, struct strlist env,
                          const struct subject *subject, bool *is_limited)
{
    json_t *request =
        json_record("name", subject->name, "distribution", subject->distribution, "module",
                    subject->module, "framework", subject->framework, "dir", subject->dir,
                    "computations", embedded_find("computations.py")->start, NULL);
    json_object_set_new(request, "libraries", json_texts(&subject->libraries));
    json_object_set_new(request, "has_kernels", json_boolean(subject->has_kernels));
    json_object_set_new(request, "needs_kernels", json_boolean(subject->needs_kernels));
    env = env_copy(arena, &env);
    env_set(arena, &env, "CUDAENV_PROOF", json_dumps(request, JSON_ENSURE_ASCII));
    struct process_spec spec = {strlist_of(arena, interpreter, "-", NULL), &env,
                                embedded_find("prove.py")->start, .timeout_s = PROOF_TIMEOUT_S};
    struct process_result result;
    struct stage stage = {subject->name, .outcome = OUTCOME_FAILED};
    struct error *error = process_run(arena, &spec, &result);
    const char *line = error ? NULL : str_after(result.out, ANSWER_MARK);
    const json_t *answer = line ? json_loads(line, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    if (!json_get_text(answer, "detail")) {
        stage.detail = error ? error_text(arena, error)
                             : str_format(arena, "Python %s%s", process_ending(arena, &result),
                                          last_line(arena, result.err));
        return stage;
    }
    const char *outcome = json_get_text(answer, "result");
    *is_limited = str_eq(outcome, "imported");
    stage.outcome = str_eq(outcome, "passed")   ? OUTCOME_PASSED
                    : str_eq(outcome, "failed") ? OUTCOME_FAILED
                                                : OUTCOME_SKIPPED;
    stage.detail = json_get_text(answer, "detail");
    return stage;
}

struct verification proof_run(const struct context *ctx, struct catalog *catalog,
                              const struct python_env *python, const struct strlist *env)
{
    struct arena *arena = ctx->arena;
    struct subjects subjects = subjects_of(arena, catalog, python);
    struct verification proof = {0};
    bool any_failed = false, any_skipped = false;
    FOR_EACH (subject, &subjects) {
        bool is_limited = false;
        struct stage stage =
            prove(arena, python_installer_of(ctx, python).python, *env, subject, &is_limited);
        any_failed = any_failed || stage.outcome == OUTCOME_FAILED;
        any_skipped = any_skipped || (stage.outcome == OUTCOME_SKIPPED && !is_limited);
        proof.launched = proof.launched || stage.outcome == OUTCOME_PASSED;
        VEC_PUSH(arena, &proof.stages, stage);
    }
    if (!subjects.count)
        VEC_PUSH(arena, &proof.stages,
                 (struct stage){"python", OUTCOME_SKIPPED,
                                str_format(arena, "%s holds no GPU package", python->prefix)});
    proof.outcome = any_failed                       ? OUTCOME_FAILED
                    : proof.launched && !any_skipped ? OUTCOME_PASSED
                                                     : OUTCOME_SKIPPED;
    return proof;
}

void proof_import(const struct context *ctx, const char *interpreter, const struct strlist *env,
                  const struct strlist *names, struct notes *notes)
{
    struct arena *arena = ctx->arena;
    struct process_spec spec = {strlist_of(arena, interpreter, "-", NULL), env,
                                embedded_find("imports.py")->start, .timeout_s = IMPORTS_TIMEOUT_S};
    strlist_extend(arena, &spec.argv, names);
    struct process_result result;
    if (!names->count)
        return;
    const struct error *error = process_run(arena, &spec, &result);
    struct strlist lines = str_split(arena, error ? NULL : result.out, "\n");
    const char *last = "the project's requirements";
    FOR_EACH (line, &lines) {
        if (str_starts(*line, "cudaenv-failed: "))
            notes_add(arena, notes, "import-fails", "%s", str_after(*line, ": "));
        if (str_starts(*line, "cudaenv-importing: "))
            last = str_after(*line, ": ");
    }
    /* A library may hang, crash, or end the process with any status. */
    if (error)
        notes_add(arena, notes, "import-fails", "%s", error_text(arena, error));
    else if (!strlist_has(&lines, "cudaenv-done"))
        notes_add(arena, notes, "import-fails", "Python %s while it imported %s",
                  process_ending(arena, &result), last);
}

struct error *proof_error(struct arena *arena, const struct verification *proof, bool must_pass)
{
    bool failed = proof->outcome == OUTCOME_FAILED;
    FOR_EACH (stage, &proof->stages) {
        if (stage->outcome != proof->outcome || stage->outcome == OUTCOME_PASSED ||
            !(failed || must_pass))
            continue;
        struct error *cause =
            error_new(arena, failed ? ERROR_REFUSED : ERROR_NO_GPU, "%s", stage->detail);
        return failed ? error_wrap(arena, cause, "%s does not work", stage->name)
                      : error_wrap(arena, cause, "%s was not proven on a GPU", stage->name);
    }
    return NULL;
}
