/* Reading files, and writing them so that a crash leaves the old state or the new. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

enum { FILE_LIMIT_BYTES = 16 * 1024 * 1024 };

void descriptor_close(const int *descriptor);
#define AUTO_CLOSE __attribute__((cleanup(descriptor_close)))

/* Reads a whole file, or standard input for "-". More than FILE_LIMIT_BYTES is an input error. */
MUST_CHECK struct error *file_read(struct arena *arena, const char *path, struct buf *content);
/* Reads a file that a person wrote. Byte order marks, UTF-16 and CR or CRLF line ends become
 * plain UTF-8 with LF. A NUL character, or a file that cannot be read, is an input error. */
MUST_CHECK struct error *file_read_text(struct arena *arena, const char *path, const char **text);
/* At most the first `limit` bytes, or NULL if the file cannot be read. Never blocks on a pipe. */
const char *file_head(struct arena *arena, const char *path, size_t limit);

/* Returns false, with errno set, unless everything was written. */
MUST_CHECK bool descriptor_write(int descriptor, const void *bytes, size_t length);
/* Writes and flushes a new file. For filling a staged folder. */
MUST_CHECK struct error *file_create(struct arena *arena, const char *path, const char *text,
                                     mode_t mode);
/* Writes beside `path`, flushes and renames. Makes the parent folders. */
MUST_CHECK struct error *file_replace(struct arena *arena, const char *path, const void *bytes,
                                      size_t length);

MUST_CHECK struct error *dir_make(struct arena *arena, const char *path);
/* Makes an empty folder beside `destination`, named ".stage-*", to fill and then publish. */
MUST_CHECK struct error *dir_stage(struct arena *arena, const char *destination,
                                   const char **staged);
/* Renames `staged` to `destination`. If another process got there first, its copy stands.
 * `staged` is gone afterwards whatever happens. */
MUST_CHECK struct error *dir_publish(struct arena *arena, const char *staged,
                                     const char *destination);
/* Removes a file or a whole folder, without following links. A missing one is no error. */
MUST_CHECK struct error *tree_remove(struct arena *arena, const char *path);

/* Takes a published folder's name away in one step, and then removes it. Needs the
 * writers' lock. */
MUST_CHECK struct error *dir_discard(struct arena *arena, const char *path);

/* Waits for the writers' lock on `path`, a file that is never deleted. Closing releases it. */
MUST_CHECK struct error *file_lock(struct arena *arena, const char *path, int *descriptor);
