#include "base/json.h"

#include "base/file.h"
#include "base/path.h"

#include <string.h>

enum { MOST_ENTRIES = 20000 };

static struct arena *json_arena;

static void *allocate(size_t size)
{
    return arena_alloc(json_arena, size);
}

static void keep(void *memory)
{
    (void)memory;
}

void json_use_arena(struct arena *arena)
{
    json_arena = arena;
    json_set_alloc_funcs(allocate, keep);
    /* Jansson would open /dev/urandom for this; our inputs are limited in size instead. */
    json_object_seed(1);
}

json_t *json_text(const char *text)
{
    json_t *value = text ? json_string(text) : json_null();
    if (value || !text)
        return value;
    char *ascii = str_copy(json_arena, text);
    for (char *c = ascii; *c; c++)
        if ((unsigned char)*c > 127)
            *c = '?';
    return json_string(ascii);
}

json_t *json_texts(const struct strlist *texts)
{
    json_t *array = json_array();
    FOR_EACH (text, texts)
        json_array_append_new(array, json_text(*text));
    return array;
}

json_t *json_record(const char *first_key, ...)
{
    json_t *object = json_object();
    va_list args;
    va_start(args, first_key);
    for (const char *key = first_key; key; key = va_arg(args, const char *))
        json_object_set_new(object, key, json_text(va_arg(args, const char *)));
    va_end(args);
    return object;
}

const char *json_get_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

struct strlist json_get_texts(struct arena *arena, const json_t *object, const char *key)
{
    struct strlist texts = {0};
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            strlist_push(arena, &texts, json_string_value(json_array_get(array, i)));
    return texts;
}

const char *json_render(struct arena *arena, const json_t *value)
{
    return str_format(arena, "%s\n", json_dumps(value, JSON_INDENT(2)));
}

struct error *json_read_file(struct arena *arena, const char *path, json_t **value)
{
    const char *text;
    TRY(file_read_text(arena, path, &text));
    /* Each follows one of these marks, and takes some hundred bytes once it is parsed. */
    if (str_count(text, ",[{") > MOST_ENTRIES)
        return error_new(arena, ERROR_INPUT, "%s has more than the limit of %d entries", path,
                         MOST_ENTRIES);
    json_error_t problem;
    *value = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
    if (!*value)
        return error_new(arena, ERROR_INPUT, "%s:%d: not valid JSON: %s", path, problem.line,
                         str_printable(arena, problem.text));
    return NULL;
}

static struct error *check_not_newer(struct arena *arena, const char *path, const json_t *object,
                                     int newest)
{
    json_int_t format = json_integer_value(json_object_get(object, "format"));
    if (format <= newest)
        return NULL;
    return error_hint(arena,
                      error_new(arena, ERROR_INPUT,
                                "%s has format %lld, and this cudaenv reads up to %d", path,
                                (long long)format, newest),
                      "a newer cudaenv wrote it; upgrade this one");
}

struct error *json_read_stored(struct arena *arena, const char *path, int newest, json_t **object)
{
    TRY(json_read_file(arena, path, object));
    if (json_integer_value(json_object_get(*object, "format")) < 1)
        return error_new(arena, ERROR_INPUT, "%s has no \"format\" number", path);
    return check_not_newer(arena, path, *object, newest);
}

struct error *json_refuse_newer(struct arena *arena, const char *path, int newest)
{
    json_t *object = NULL;
    return !path_is_file(path) || json_read_file(arena, path, &object)
               ? NULL
               : check_not_newer(arena, path, object, newest);
}

struct error *json_write_file(struct arena *arena, const char *path, const json_t *value)
{
    const char *text = json_render(arena, value);
    return file_replace(arena, path, text, strlen(text));
}
