#include "install/download.h"

#include "base/env.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TIMEOUT_S = 15, LONGEST_TIMEOUT_S = 86400, LOOPBACK_NETWORK = 127 };

bool download_url_is_secure(struct arena *arena, const char *url)
{
    if (!str_starts(url, "http://"))
        return str_starts(url, "https://");
    const char *rest = str_after(url, "://");
    char *host = str_lower(arena, str_slice(arena, rest, strcspn(rest, "/")));
    char *port = strrchr(host, ':');
    if (port && !port[1 + strspn(port + 1, "0123456789")])
        *port = '\0';
    unsigned char address[4];
    return str_eq(host, "localhost") || str_eq(host, "[::1]") ||
           (inet_pton(AF_INET, host, address) == 1 && address[0] == LOOPBACK_NETWORK);
}

struct error *download_address(const struct context *ctx, const char *url, const char **address)
{
    struct arena *arena = ctx->arena;
    const char *mirror = env_value(&ctx->env, "CUDAENV_MIRROR");
    *address = url;
    if (!mirror)
        return NULL;
    if (!str_matches_any("http://[!/]* https://[!/]*", mirror))
        return error_new(arena, ERROR_INPUT,
                         "CUDAENV_MIRROR must be an address that starts with https:// or http://");
    size_t length = strlen(mirror);
    while (mirror[length - 1] == '/')
        length--;
    *address =
        str_format(arena, "%.*s/%s", (int)length, mirror, str_after(str_after(url, "://"), "/"));
    return NULL;
}

bool download_is_missing(const struct error *error)
{
    return error->errno_value == ENODATA;
}

bool download_may_pass(const struct error *error)
{
    return error->errno_value == EAGAIN;
}

static struct error *read_timeout(const struct context *ctx, long *seconds)
{
    const char *text = env_value(&ctx->env, "CUDAENV_DOWNLOAD_TIMEOUT");
    char *rest = NULL;
    *seconds = text ? strtol(text, &rest, 10) : DEFAULT_TIMEOUT_S;
    if ((rest && *rest) || *seconds < 1 || *seconds > LONGEST_TIMEOUT_S)
        return error_new(ctx->arena, ERROR_INPUT,
                         "CUDAENV_DOWNLOAD_TIMEOUT must be a number of seconds from 1 to %d",
                         LONGEST_TIMEOUT_S);
    return NULL;
}

static struct error *ask_helper(const struct context *ctx, json_t *request, json_t **answer)
{
    struct arena *arena = ctx->arena;
    const char *helper;
    long timeout_s;
    TRY(context_helper(ctx, "cudaenv-fetch", &helper));
    TRY(read_timeout(ctx, &timeout_s));
    json_object_set_new(request, "timeout_s", json_integer(timeout_s));
    struct process_spec spec = {strlist_of(arena, helper, NULL), &ctx->env,
                                .input = json_render(arena, request), .share_stderr = true};
    struct process_result result;
    TRY(process_run(arena, &spec, &result));
    *answer = result.succeeded ? json_loads(result.out, 0, NULL) : NULL;
    if (!*answer)
        return error_new(arena, ERROR_SYSTEM, "cudaenv-fetch %s", process_ending(arena, &result));
    if (!json_get_text(*answer, "error"))
        return NULL;
    struct error *error = error_new(arena, ERROR_SYSTEM, "%s", json_get_text(*answer, "error"));
    error->hint = json_get_text(*answer, "hint");
    error->errno_value = (int)json_integer_value(json_object_get(*answer, "errno"));
    return error;
}

/* A NULL `dir` gives no paths. */
static json_t *files_json(struct arena *arena, const struct recipe_files *files, const char *dir,
                          json_int_t limit)
{
    json_t *list = json_array();
    FOR_EACH (file, files) {
        json_t *entry = json_record("url", file->url, "sha256", file->sha256, "path",
                                    dir ? path_join(arena, dir, file->name) : NULL, NULL);
        json_object_set_new(entry, "size", json_integer(file->size));
        json_object_set_new(entry, "limit", json_integer(limit));
        json_array_append_new(list, entry);
    }
    return list;
}

static struct error *transfer(const struct context *ctx, const struct recipe_files *files,
                              const char *dir, json_int_t limit, bool secure)
{
    json_t *answer;
    TRY(ask_helper(ctx,
                   json_pack("{sosb}", "download", files_json(ctx->arena, files, dir, limit),
                             "secure", secure),
                   &answer));
    for (size_t i = 0; i < files->count; i++) {
        const json_t *seen = json_array_get(json_object_get(answer, "files"), i);
        files->items[i].size = json_integer_value(json_object_get(seen, "size"));
        files->items[i].sha256 = json_get_text(seen, "sha256");
    }
    return NULL;
}

struct error *download_measure(const struct context *ctx, struct recipe_file *file)
{
    return transfer(ctx, &(struct recipe_files){file, 1, 1}, NULL, 0, false);
}

struct error *download_text(const struct context *ctx, const char *url, const char **text)
{
    struct arena *arena = ctx->arena;
    struct recipe_file file = {.name = "text", .url = url};
    struct buf content = {0};
    DEFER_INTERRUPTS;
    AUTO_REMOVE struct scratch dir = {0};
    TRY(scratch_make(ctx, &dir));
    TRY(transfer(ctx, &(struct recipe_files){&file, 1, 1}, dir.path, FILE_LIMIT_BYTES, false));
    TRY(file_read(arena, path_join(arena, dir.path, file.name), &content));
    *text = buf_text(&content);
    return NULL;
}

struct error *download_files(const struct context *ctx, enum download_kind kind,
                             const struct recipe_files *files, const char *dir)
{
    bool tables = kind == DOWNLOAD_TABLES;
    TRY(dir_make(ctx->arena, dir));
    return transfer(ctx, files, dir, tables ? FILE_LIMIT_BYTES : 0, tables);
}

struct error *download_unpack(const struct context *ctx, const struct recipe_files *files,
                              const char *dir, const char *target)
{
    json_t *answer;
    TRY(dir_make(ctx->arena, target));
    return ask_helper(ctx,
                      json_pack("{soso}", "unpack", files_json(ctx->arena, files, dir, 0), "into",
                                json_text(target)),
                      &answer);
}
