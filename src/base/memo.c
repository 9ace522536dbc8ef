/* The file is a hash of the rest, then one line for each fact: a key, a space and the fact. A key
 * hashes the subject, the path and the file's identity, so a changed file has no line. */
#include "base/memo.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define MEMO_FILE "cache/facts-1"

enum { KEY_LENGTH = 16, LONGEST_FILE_BYTES = 96 * 1024 };

struct memo {
    struct arena *arena;
    const char *stored; /* NULL until it is read. */
    struct buf learned;
    struct strlist used; /* Lines of `stored`. */
};

struct memo *memo_new(struct arena *arena)
{
    struct memo *memo = ARENA_NEW(arena, struct memo);
    memo->arena = memo->learned.arena = arena;
    return memo;
}

static const char *stored_lines(const struct context *ctx)
{
    struct memo *memo = ctx->memo;
    if (!memo->stored) {
        const char *text = file_head(memo->arena, context_home(ctx, MEMO_FILE), FILE_LIMIT_BYTES);
        const char *lines = text ? strchr(text, '\n') : NULL;
        memo->stored = lines && str_starts(text, content_name(memo->arena, lines, strlen(lines)))
                           ? lines
                           : "\n";
    }
    return memo->stored;
}

struct entry {
    const char *key; /* With the line break before it. NULL if there is no such file. */
    bool settled;
};

static struct entry entry_for(struct arena *arena, const char *subject, const char *file)
{
    /* A file that changed just now may change again without its time stamp moving. */
    enum { SETTLED_S = 2 };
    struct stat status;
    if (stat(file, &status) != 0)
        return (struct entry){0};
    const long long identity[] = {(long long)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                                  status.st_ctim.tv_nsec};
    uint64_t hash = content_hash(content_hash(0, subject, strlen(subject) + 1), file, strlen(file));
    hash = content_hash(hash, identity, sizeof identity);
    char *key = arena_alloc(arena, KEY_LENGTH + 3);
    key[0] = '\n';
    for (int i = 0; i < KEY_LENGTH; i++)
        key[1 + i] = (char)('a' + (hash >> 4 * i & 15));
    key[1 + KEY_LENGTH] = ' ';
    /* Some file systems, such as squashfs images and /proc, keep no change time. */
    return (struct entry){key, time(NULL) - status.st_ctime >= SETTLED_S && status.st_ctime > 1};
}

static const char *recall(const struct context *ctx, struct entry entry)
{
    const char *line = entry.key ? strstr(stored_lines(ctx), entry.key) : NULL;
    if (line)
        strlist_push(ctx->memo->arena, &ctx->memo->used, line + 1);
    else if (entry.key)
        line = strstr(buf_text(&ctx->memo->learned), entry.key);
    const char *fact = line ? line + strlen(entry.key) : NULL;
    return fact ? str_slice(ctx->arena, fact, strcspn(fact, "\n")) : NULL;
}

static void keep(const struct context *ctx, struct entry entry, const char *fact)
{
    if (entry.settled && !strchr(fact, '\n'))
        buf_format(&ctx->memo->learned, "%s%s", entry.key, fact);
}

const char *memo_recall(const struct context *ctx, const char *subject, const char *file)
{
    return recall(ctx, entry_for(ctx->arena, subject, file));
}

void memo_keep(const struct context *ctx, const char *subject, const char *file, const char *fact)
{
    keep(ctx, entry_for(ctx->arena, subject, file), fact);
}

struct strlist memo_dir_names(const struct context *ctx, const char *dir, const char *patterns)
{
    struct entry entry = entry_for(ctx->arena, patterns, dir);
    const char *kept = recall(ctx, entry);
    if (kept || !entry.key)
        return str_split(ctx->arena, kept, "/");
    errno = 0;
    struct strlist names = dir_names(ctx->arena, dir, patterns);
    /* A listing that failed, as one over NFS can, says nothing about the next. */
    if (!errno)
        keep(ctx, entry, strlist_join(ctx->arena, &names, "/"));
    return names;
}

static struct strlist list_by_memo(const void *ctx, const char *dir, const char *patterns)
{
    return memo_dir_names(ctx, dir, patterns);
}

struct strlist memo_dir_glob(const struct context *ctx, const char *dir, const char *pattern)
{
    return dir_glob_with(ctx->arena, dir, pattern, list_by_memo, ctx);
}

void memo_flush(const struct context *ctx)
{
    struct memo *memo = ctx->memo;
    if (!memo || !memo->learned.length)
        return;
    struct buf lines = {.arena = memo->arena};
    buf_add(&lines, memo->learned.data);
    /* Lines of other commands and machines are kept, until there are too many to read quickly. */
    if (strlen(stored_lines(ctx)) < LONGEST_FILE_BYTES)
        buf_add(&lines, memo->stored);
    else
        FOR_EACH (line, &memo->used)
            buf_format(&lines, "\n%.*s", (int)strcspn(*line, "\n"), *line);
    const char *text = str_format(memo->arena, "%s%s",
                                  content_name(memo->arena, lines.data, lines.length), lines.data);
    error_ignore(file_replace(memo->arena, context_home(ctx, MEMO_FILE), text, strlen(text)));
    memo->learned.length = 0;
}
