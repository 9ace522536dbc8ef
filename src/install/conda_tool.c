#include "install/conda_tool.h"

#include "base/env.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/scratch.h"
#include "install/source.h"
#include "model/conda_file.h"

#include <gnu/libc-version.h>
#include <string.h>

enum { QUERY_TIMEOUT_S = 300 };

static const char *find_program(struct arena *arena, const struct strlist *env)
{
    static const char *const names[] = {"micromamba", "mamba", "conda"};
    /* Their shell hooks define a function, and leave the program off PATH. */
    static const char *const variables[] = {"MAMBA_EXE", "CONDA_EXE"};
    const char *program = NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !program; i++)
        program = path_search(arena, env_get(env, "PATH"), names[i]);
    for (size_t i = 0; i < COUNT_OF(variables) && !program; i++) {
        const char *path = env_value(env, variables[i]);
        program = path && path_is_program(path) ? path : NULL;
    }
    return program;
}

const char *conda_subdir(struct arena *arena, const char *arch)
{
    return str_format(arena, "linux-%s", !arch || str_eq(arch, "x86_64") ? "64" : arch);
}

bool conda_tool_exists(const struct installer *installer)
{
    return find_program(installer->ctx->arena, &installer->ctx->user_env);
}

struct error *conda_tool_find(const struct installer *installer, struct conda_tool *tool)
{
    const struct context *ctx = installer->ctx;
    struct arena *arena = ctx->arena;
    const char *arch, *program = find_program(arena, &ctx->user_env);
    TRY(install_arch(installer, &arch));
    if (!program)
        return error_hint(
            arena, error_new(arena, ERROR_SYSTEM, "micromamba, mamba and conda are not on PATH"),
            "packages from conda-forge need one of them; micromamba is a single file");
    *tool = (struct conda_tool){.ctx = ctx,
                                .program = program,
                                .name = path_name(program),
                                .subdir = conda_subdir(arena, arch),
                                .env = env_copy(arena, &ctx->user_env)};
    FOR_EACH (host, installer->hosts)
        if (host->glibc && (!tool->glibc || version_compare(host->glibc, tool->glibc) < 0))
            tool->glibc = host->glibc;
    if (!tool->glibc)
        tool->glibc = gnu_get_libc_version();
    /* We have judged the hosts, and this machine may not be one of them. */
    const struct cuda_releases *releases = catalog_cuda(installer->catalog);
    env_set(arena, &tool->env, "CONDA_OVERRIDE_CUDA", releases->items[releases->count - 1].series);
    env_set(arena, &tool->env, "CONDA_OVERRIDE_GLIBC", tool->glibc);
    env_set(arena, &tool->env, "CONDA_SUBDIR", tool->subdir);
    env_set(arena, &tool->env, "CONDA_REGISTER_ENVS", "false");
    return NULL;
}

static struct strlist command(const struct conda_tool *tool, const char *verb)
{
    return strlist_of(tool->ctx->arena, tool->program, verb, "--override-channels", "-c",
                      "conda-forge", NULL);
}

/* micromamba's `create` lists every environment in ~/.conda/environments.txt, whatever its
 * settings. `install` does not, and takes any folder with a history for an environment. */
static struct error *install_command(const struct conda_tool *tool, const char *prefix,
                                     const struct strlist *arguments, struct strlist *argv)
{
    struct arena *arena = tool->ctx->arena;
    struct strlist options = strlist_of(arena, "--yes", "--prefix", prefix, NULL);
    *argv = command(tool, "install");
    strlist_extend(arena, argv, &options);
    strlist_extend(arena, argv, arguments);
    return file_replace(arena, path_join(arena, prefix, "conda-meta/history"), "", 0);
}

/* `answer` is NULL unless it printed JSON. */
static struct error *query(const struct conda_tool *tool, struct strlist argv,
                           struct process_result *result, json_t **answer)
{
    strlist_push(tool->ctx->arena, &argv, "--json");
    struct process_spec spec = {argv, &tool->env, .timeout_s = QUERY_TIMEOUT_S};
    TRY(process_run(tool->ctx->arena, &spec, result));
    /* mamba 1 prints a banner first. */
    const char *start = *result->out == '{' ? result->out : strstr(result->out, "\n{");
    *answer = start ? json_loads(start, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    return NULL;
}

/* With --json, the reason for a failure is inside the JSON. */
static struct error *query_failed(const struct conda_tool *tool, struct process_result result,
                                  const json_t *answer)
{
    const char *message = json_get_text(answer, "message");
    const json_t *log = json_object_get(answer, "log_history");
    for (size_t i = 0; i < json_array_size(log) && !message; i++)
        if (str_has_word("error critical", json_get_text(json_array_get(log, i), "level")))
            message = json_get_text(json_array_get(log, i), "message");
    result.err = message ? message : result.err;
    return source_program_failed(tool->ctx->arena, tool->name, &result);
}

static bool is_unsolvable(const json_t *answer)
{
    const char *exception = json_get_text(answer, "exception_name");
    return json_object_get(answer, "solver_problems") ||
           (exception && str_matches_any("*NotFound* *Unsatisfiable*", exception));
}

/* micromamba takes an index that it could not load for an empty one, and only its log tells. What
 * then seems absent must not change the plan. */
static struct error *check_index_loaded(const struct conda_tool *tool, const json_t *answer)
{
    struct arena *arena = tool->ctx->arena;
    const json_t *log = json_object_get(answer, "log_history");
    for (size_t i = 0; i < json_array_size(log); i++)
        if (str_starts(json_get_text(json_array_get(log, i), "message"), "Retrying"))
            return error_hint(
                arena,
                error_new(arena, ERROR_SYSTEM, "%s could not load conda-forge's index", tool->name),
                "try again later");
    return NULL;
}

struct error *conda_tool_versions(const struct conda_tool *tool, const char *name,
                                  struct strlist *versions)
{
    struct arena *arena = tool->ctx->arena;
    struct strlist argv = command(tool, "search");
    strlist_push(arena, &argv, name);
    struct process_result result;
    json_t *answer;
    TRY(query(tool, argv, &result, &answer));
    if (!answer || (!result.succeeded && !is_unsolvable(answer)))
        return query_failed(tool, result, answer);
    const json_t *found = json_object_get(json_object_get(answer, "result"), "pkgs");
    found = found ? found : json_object_get(answer, name);
    *versions = (struct strlist){0};
    for (size_t i = 0; i < json_array_size(found); i++) {
        const char *version = json_get_text(json_array_get(found, i), "version");
        if (version && version_valid(version))
            strlist_add_new(arena, versions, version);
    }
    versions_sort(arena, versions);
    return versions->count ? NULL : check_index_loaded(tool, answer);
}

const char *conda_spec_name(struct arena *arena, const char *spec)
{
    return str_slice(arena, spec, strcspn(spec, " =<>!~["));
}

const char *conda_spec_of_file(struct arena *arena, const char *file_name)
{
    struct conda_file parts;
    if (!recipe_name_valid(file_name) || !conda_file_parse(arena, file_name, &parts))
        return NULL;
    return str_format(arena, "%s=%s=%s", parts.name, parts.version, parts.build);
}

/* conda describes in full only what it has to fetch. The rest is described in its caches. */
static struct error *describe_link(const struct conda_tool *tool, const json_t *actions,
                                   struct strlist *caches, json_t **link)
{
    struct arena *arena = tool->ctx->arena;
    const char *folder = json_get_text(*link, "dist_name");
    const json_t *fetched = json_object_get(actions, "FETCH");
    if (json_get_text(*link, "url") || !folder)
        return NULL;
    for (size_t i = 0; i < json_array_size(fetched); i++)
        if (str_eq(json_get_text(json_array_get(fetched, i), "name"),
                   json_get_text(*link, "name"))) {
            *link = json_array_get(fetched, i);
            return NULL;
        }
    if (!caches->count) {
        struct process_result result;
        json_t *answer;
        TRY(query(tool, strlist_of(arena, tool->program, "info", NULL), &result, &answer));
        *caches = json_get_texts(arena, answer, "pkgs_dirs");
    }
    FOR_EACH (cache, caches) {
        const char *path = str_format(arena, "%s/%s/info/repodata_record.json", *cache, folder);
        json_t *record;
        if (!json_read_file(arena, path, &record)) {
            *link = record;
            break;
        }
    }
    return NULL;
}

static struct error *read_record(const struct conda_tool *tool, const json_t *link,
                                 struct conda_records *records)
{
    struct arena *arena = tool->ctx->arena;
    struct conda_record record = {
        .name = json_get_text(link, "name"),
        .file = {.name = json_get_text(link, "fn"),
                 .sha256 = json_get_text(link, "sha256"),
                 .size = json_integer_value(json_object_get(link, "size")),
                 .url = json_get_text(link, "url")},
        .depends = json_get_texts(arena, link, "depends")};
    if (!record.name || !record.file.url || !sha256_valid(record.file.sha256) ||
        !conda_spec_of_file(arena, record.file.name))
        return error_new(arena, ERROR_SYSTEM, "%s gave no file name, address or SHA-256 for %s",
                         tool->name, record.name ? record.name : "a package");
    FOR_EACH (depend, &record.depends)
        *depend = conda_spec_name(arena, *depend);
    VEC_PUSH(arena, records, record);
    return NULL;
}

struct error *conda_tool_solve(const struct conda_tool *tool, const struct strlist *specs,
                               struct conda_records *records)
{
    struct arena *arena = tool->ctx->arena;
    DEFER_INTERRUPTS;
    AUTO_REMOVE struct scratch prefix = {0};
    struct strlist argv;
    TRY(scratch_make(tool->ctx, &prefix));
    TRY(install_command(tool, prefix.path, specs, &argv));
    strlist_push(arena, &argv, "--dry-run");
    struct process_result result;
    json_t *answer;
    TRY(query(tool, argv, &result, &answer));
    const json_t *actions = json_object_get(answer, "actions"),
                 *links = json_object_get(actions, "LINK");
    if (!result.succeeded || !json_array_size(links)) {
        if (is_unsolvable(answer))
            TRY(check_index_loaded(tool, answer));
        struct error *error = query_failed(tool, result, answer);
        error->kind = is_unsolvable(answer) ? ERROR_REFUSED : error->kind;
        return error;
    }
    struct strlist caches = {0};
    *records = (struct conda_records){0};
    for (size_t i = 0; i < json_array_size(links); i++) {
        json_t *link = json_array_get(links, i);
        TRY(describe_link(tool, actions, &caches, &link));
        TRY(read_record(tool, link, records));
    }
    return NULL;
}

struct error *conda_tool_install(const struct conda_tool *tool, const char *prefix,
                                 const struct strlist *arguments)
{
    struct arena *arena = tool->ctx->arena;
    struct process_spec spec = {.env = &tool->env};
    TRY(install_command(tool, prefix, arguments, &spec.argv));
    strlist_push(arena, &spec.argv, "--quiet");
    struct process_result result;
    TRY(process_run(arena, &spec, &result));
    return result.succeeded ? NULL : source_program_failed(arena, tool->name, &result);
}
