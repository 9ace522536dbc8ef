/* Strings, string lists and growing buffers, all owned by an arena. */
#pragma once

#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* All that isspace accepts within a line. */
#define LINE_SPACE " \t\v\f"

struct strlist {
    VEC_OF(const char *);
};

/* Starts as `{.arena = arena}`. `data` stays NUL-terminated once anything is added. */
struct buf {
    struct arena *arena;
    char *data;
    size_t length, capacity;
};

char *str_copy(struct arena *arena, const char *text);
char *str_slice(struct arena *arena, const char *text, size_t length);
PRINTF_LIKE(2) char *str_format(struct arena *arena, const char *format, ...);
__attribute__((format(printf, 2, 0))) char *str_vformat(struct arena *arena, const char *format,
                                                        va_list args);
char *str_lower(struct arena *arena, const char *text);
char *str_trim(struct arena *arena, const char *text);
char *str_replace(struct arena *arena, const char *text, const char *from, const char *to);

/* Without the no-break spaces that text pasted from a web page brings. */
const char *str_plain_spaces(struct arena *arena, const char *text);

/* These three accept NULL, which equals only NULL. */
bool str_eq(const char *left, const char *right);
bool str_starts(const char *text, const char *prefix);
bool str_ends(const char *text, const char *suffix);
/* The text after the first `marker`, or NULL. */
const char *str_after(const char *text, const char *marker);
/* How many of its characters are among `marks`. */
size_t str_count(const char *text, const char *marks);
/* Whether a space-separated list, which may be NULL, holds `word`. */
bool str_has_word(const char *words, const char *word);
/* Whether `text` matches any of the space-separated shell patterns. */
bool str_matches_any(const char *patterns, const char *text);

/* Splits at any of `separators` and drops empty pieces. NULL gives an empty list. */
struct strlist str_split(struct arena *arena, const char *text, const char *separators);
/* Splits at `separator` and keeps empty pieces. */
struct strlist str_fields(struct arena *arena, const char *text, char separator);

/* Untrusted text made fit for a message: shortened, with control characters replaced. */
const char *str_printable(struct arena *arena, const char *text);

/* A list from its NULL-terminated arguments. */
__attribute__((sentinel)) struct strlist strlist_of(struct arena *arena, ...);
struct strlist strlist_from_vector(struct arena *arena, char *const *vector);
/* The list as the NULL-terminated vector that exec takes. */
char **strlist_vector(struct arena *arena, const struct strlist *list);
void strlist_push(struct arena *arena, struct strlist *list, const char *text);
/* Adds `text` unless the list holds it, and says whether it did. */
bool strlist_add_new(struct arena *arena, struct strlist *list, const char *text);
void strlist_extend(struct arena *arena, struct strlist *list, const struct strlist *more);
bool strlist_has(const struct strlist *list, const char *text);
void strlist_sort(struct arena *arena, struct strlist *list);
const char *strlist_join(struct arena *arena, const struct strlist *list, const char *separator);
/* "a, b and c", with `conjunction` as the last link. */
const char *strlist_prose(struct arena *arena, const struct strlist *list, const char *conjunction);

void buf_add(struct buf *buf, const char *text);
void buf_add_bytes(struct buf *buf, const void *bytes, size_t length);
PRINTF_LIKE(2) void buf_format(struct buf *buf, const char *format, ...);
/* Never NULL. */
const char *buf_text(const struct buf *buf);
