/* Path names, and questions about what they name. */
#pragma once

#include "base/str.h"

const char *path_join(struct arena *arena, const char *dir, const char *name);
const char *path_parent(struct arena *arena, const char *path);
const char *path_name(const char *path);
/* With every link resolved, or NULL if the path leads nowhere. */
const char *path_real(struct arena *arena, const char *path);
/* Made absolute and free of "." and ".." by its text alone. */
const char *path_absolute(struct arena *arena, const char *path);
/* Whether `path` is `dir` or lies below it, by their text. */
bool path_within(const char *path, const char *dir);

/* These follow links. */
bool path_exists(const char *path);
bool path_is_dir(const char *path);
bool path_is_file(const char *path);
bool path_is_program(const char *path);
/* Changes when the file is replaced or rewritten; "-" if it is missing. */
const char *path_fingerprint(struct arena *arena, const char *path);

/* The first of the space-separated `names` that exists in `dir`, or NULL. */
const char *path_first(struct arena *arena, const char *dir, const char *names);
/* The file `name` in the absolute folder `dir`, or in the nearest one above it; or NULL. */
const char *path_find_above(struct arena *arena, const char *dir, const char *name);
/* The first program called `name` in a colon-separated list, which may be NULL. */
const char *path_search(struct arena *arena, const char *list, const char *name);
/* The sorted names in `dir` that match the space-separated patterns. A failure sets errno. */
bool dir_list(struct arena *arena, const char *dir, const char *patterns, struct strlist *names);
/* dir_list where an unreadable folder is as good as an empty one. */
struct strlist dir_names(struct arena *arena, const char *dir, const char *patterns);
/* The existing paths below `dir` that match a pattern, which may have several components.
 * `dir` itself is never read as a pattern. */
struct strlist dir_glob(struct arena *arena, const char *dir, const char *pattern);
/* Appends the matches of each of the space-separated patterns. */
void dir_glob_each(struct arena *arena, const char *dir, const char *patterns,
                   struct strlist *paths);
/* dir_glob with `list` in place of dir_names. */
struct strlist dir_glob_with(struct arena *arena, const char *dir, const char *pattern,
                             struct strlist (*list)(const void *context, const char *dir,
                                                    const char *patterns),
                             const void *context);
