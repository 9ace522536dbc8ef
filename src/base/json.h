/* JSON through Jansson. Values live in the arena given to json_use_arena, so nothing
 * is released. */
#pragma once

#include "base/error.h"

#include <jansson.h>

/* Call once, before any other JSON function, with an arena that outlives every value. */
void json_use_arena(struct arena *arena);

/* A string, or null for NULL. Bytes that are not UTF-8, as a path may hold, become "?". */
json_t *json_text(const char *text);
json_t *json_texts(const struct strlist *texts);
/* An object of strings from key and value pairs, ended by a NULL key. */
__attribute__((sentinel)) json_t *json_record(const char *first_key, ...);
/* NULL if the key is missing or holds no string. */
const char *json_get_text(const json_t *object, const char *key);
/* The strings of an array; anything else in it is passed over. */
struct strlist json_get_texts(struct arena *arena, const json_t *object, const char *key);
/* Indented, with a final newline. */
const char *json_render(struct arena *arena, const json_t *value);

MUST_CHECK struct error *json_read_file(struct arena *arena, const char *path, json_t **value);
/* Reads an object that we stored, and refuses one whose "format" is missing or above `newest`. */
MUST_CHECK struct error *json_read_stored(struct arena *arena, const char *path, int newest,
                                          json_t **object);
/* For before a stored file is replaced: only one of a later format is an error. */
MUST_CHECK struct error *json_refuse_newer(struct arena *arena, const char *path, int newest);
MUST_CHECK struct error *json_write_file(struct arena *arena, const char *path,
                                         const json_t *value);
