#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_join(struct arena *arena, const char *dir, const char *name)
{
    char *path = arena_alloc(arena, strlen(dir) + strlen(name) + 2);
    char *end = stpcpy(path, dir);
    if (end == path || end[-1] != '/')
        *end++ = '/';
    stpcpy(end, name);
    return path;
}

const char *path_parent(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : str_slice(arena, path, (size_t)(slash - path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *take_string(struct arena *arena, char *allocated)
{
    const char *copy = allocated ? str_copy(arena, allocated) : NULL;
    free(allocated);
    return copy;
}

const char *path_real(struct arena *arena, const char *path)
{
    /* The kernel knows the answer at once, where realpath would ask about every component. */
    int file = open(path, O_PATH | O_CLOEXEC);
    if (file < 0)
        return NULL;
    char link[32], real[PATH_MAX];
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    ssize_t length = readlink(link, real, sizeof real);
    close(file);
    bool is_plain = length > 0 && length < PATH_MAX && *real == '/' && real[length - 1] != ')';
    /* It marks a pipe, and a file that is "(deleted)", in ways that a name could too. */
    return is_plain ? str_slice(arena, real, (size_t)length)
                    : take_string(arena, realpath(path, NULL));
}

const char *path_absolute(struct arena *arena, const char *path)
{
    if (*path != '/') {
        const char *working_dir = take_string(arena, getcwd(NULL, 0));
        path = path_join(arena, working_dir ? working_dir : "/", path);
    }
    struct strlist parts = str_split(arena, path, "/"), kept = {0};
    FOR_EACH (part, &parts) {
        if (str_eq(*part, ".."))
            kept.count -= kept.count > 0;
        else if (!str_eq(*part, "."))
            strlist_push(arena, &kept, *part);
    }
    return path_join(arena, "/", strlist_join(arena, &kept, "/"));
}

bool path_within(const char *path, const char *dir)
{
    size_t length = strlen(dir);
    return length && str_starts(path, dir) &&
           (path[length] == '/' || !path[length] || dir[length - 1] == '/');
}

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool path_is_dir(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_program(const char *path)
{
    return access(path, X_OK) == 0 && !path_is_dir(path);
}

const char *path_fingerprint(struct arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return "-";
    /* Archives restore mtime, so only ctime shows a file that was replaced by its like. The
     * device number is left out: it differs between the nodes that mount one home. */
    return str_format(arena, "%ju.%jd.%jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                      (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

const char *path_first(struct arena *arena, const char *dir, const char *names)
{
    struct strlist choices = str_split(arena, names, " ");
    FOR_EACH (name, &choices) {
        const char *path = path_join(arena, dir, *name);
        if (path_exists(path))
            return path;
    }
    return NULL;
}

const char *path_find_above(struct arena *arena, const char *dir, const char *name)
{
    for (;; dir = path_parent(arena, dir)) {
        const char *path = path_join(arena, dir, name);
        if (path_is_file(path))
            return path;
        if (str_eq(dir, "/"))
            return NULL;
    }
}

const char *path_search(struct arena *arena, const char *list, const char *name)
{
    struct strlist dirs = str_split(arena, list, ":");
    FOR_EACH (dir, &dirs) {
        const char *path = path_join(arena, *dir, name);
        if (path_is_program(path))
            return path;
    }
    return NULL;
}

bool dir_list(struct arena *arena, const char *dir, const char *patterns, struct strlist *names)
{
    *names = (struct strlist){0};
    DIR *stream = opendir(dir);
    if (!stream)
        return false;
    for (const struct dirent *entry; errno = 0, (entry = readdir(stream));)
        if (!str_eq(entry->d_name, ".") && !str_eq(entry->d_name, "..") &&
            str_matches_any(patterns, entry->d_name))
            strlist_push(arena, names, str_copy(arena, entry->d_name));
    int failure = errno;
    closedir(stream);
    strlist_sort(arena, names);
    errno = failure;
    return !failure;
}

struct strlist dir_names(struct arena *arena, const char *dir, const char *patterns)
{
    struct strlist names;
    dir_list(arena, dir, patterns, &names);
    return names;
}

struct strlist dir_glob_with(struct arena *arena, const char *dir, const char *pattern,
                             struct strlist (*list)(const void *, const char *, const char *),
                             const void *context)
{
    struct strlist paths = strlist_of(arena, dir, NULL), parts = str_split(arena, pattern, "/");
    FOR_EACH (part, &parts) {
        struct strlist deeper = {0};
        bool is_literal = !strpbrk(*part, "*?["), is_last = part + 1 == parts.items + parts.count;
        FOR_EACH (path, &paths) {
            struct strlist names = {part, 1, 1};
            if (!is_literal)
                names = list ? list(context, *path, *part) : dir_names(arena, *path, *part);
            FOR_EACH (name, &names) {
                const char *found = path_join(arena, *path, *name);
                if (!is_literal || !is_last || path_exists(found))
                    strlist_push(arena, &deeper, found);
            }
        }
        paths = deeper;
    }
    return paths;
}

struct strlist dir_glob(struct arena *arena, const char *dir, const char *pattern)
{
    return dir_glob_with(arena, dir, pattern, NULL, NULL);
}

void dir_glob_each(struct arena *arena, const char *dir, const char *patterns,
                   struct strlist *paths)
{
    struct strlist list = str_split(arena, patterns, " ");
    FOR_EACH (pattern, &list) {
        struct strlist matches = dir_glob(arena, dir, *pattern);
        strlist_extend(arena, paths, &matches);
    }
}
