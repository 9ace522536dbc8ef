/* The literal lists of a setup.py, which is never run. What it computes is passed over,
 * and said. */
#include "base/path.h"
#include "project/python_spans.h"

#include <string.h>

enum { MOST_STEPS = 5000000 };

struct script {
    struct reader *reader;
    struct tokens tokens;
    int depth;
    bool has_unread; /* Something was passed over. */
};

static void pass_over(struct script *script, struct scope scope, size_t at, const char *why)
{
    scope.place.line = script->tokens.items[at].line;
    script->has_unread = true;
    reader_pass_over(script->reader, scope, "%s, and setup.py is never run", why);
}

/* The first string in the span that names a requirements file which is there; or NULL. */
static const char *file_named(struct script *script, struct scope scope, struct span span)
{
    for (size_t at = span.start; at < span.end; at++, script->tokens.steps++) {
        const char *name = span_literal(&script->tokens, (struct span){at, at + 1});
        if (name && *name != '/' && str_matches_any("*req*.txt *req*.in", name) &&
            path_is_file(reader_path(script->reader, scope, name)))
            return name;
    }
    return NULL;
}

typedef struct error *span_reader(struct script *script, struct scope scope, struct span span);

static struct error *read_requirements(struct script *script, struct scope scope, struct span span);
static struct error *read_extras(struct script *script, struct scope scope, struct span span);

/* Reads the last value that the name was given before its use, and what was added to that. */
static struct error *read_variable(struct script *script, struct scope scope, size_t use,
                                   span_reader *read)
{
    const struct token *tokens = script->tokens.items;
    const char *name = tokens[use].text;
    size_t start = use, given = use, count = 0;
    while (!tokens[start].starts_line)
        start--;
    script->tokens.steps += 2 * use;
    for (size_t at = 0; at < start; at++) {
        if (tokens[at].starts_line && token_is(&script->tokens, at, name) &&
            (token_is(&script->tokens, at + 1, "=") || token_is(&script->tokens, at + 1, ":"))) {
            given = at;
            count++;
        }
    }
    if (!count) {
        pass_over(script, scope, use, "this name has no literal value");
        return NULL;
    }
    if (count > 1 && tokens[given].is_indented)
        pass_over(script, scope, given, "only the last of this name's values was read");
    size_t sign = span_find(&script->tokens, (struct span){given, start}, "=");
    TRY(read(script, scope, span_expression(&script->tokens, sign + 1)));
    for (size_t at = given + 1; at < start; at++) {
        if (!tokens[at].starts_line || !token_is(&script->tokens, at, name))
            continue;
        struct span added = span_addition(&script->tokens, at);
        if (added.end && tokens[at].is_indented && !tokens[given].is_indented)
            pass_over(script, scope, at, "this is added only under a condition");
        else if (added.end)
            TRY(read(script, scope, added));
        else if (read == read_extras && token_is(&script->tokens, at + 1, "[") &&
                 token_is(&script->tokens, at + 4, "="))
            TRY(read(script, scope,
                     (struct span){at + 2, span_expression(&script->tokens, at + 5).end}));
    }
    return NULL;
}

/* Reads each part between the separators that are outside brackets. */
static struct error *read_parts(struct script *script, struct scope scope, struct span span,
                                const char *separator, span_reader *read)
{
    while (span.start < span.end) {
        size_t end = span_find(&script->tokens, span, separator);
        if (end > span.start)
            TRY(read(script, scope, (struct span){span.start, end}));
        span.start = end + 1;
    }
    return NULL;
}

static struct error *read_string(struct script *script, struct scope scope, size_t at)
{
    const struct token *token = &script->tokens.items[at];
    struct strlist lines = str_split(script->reader->arena, token->text, "\n");
    scope.place.line = token->line;
    FOR_EACH (line, &lines)
        TRY(pip_read_line(script->reader, scope, *line));
    return NULL;
}

static struct error *read_term(struct script *script, struct scope scope, struct span span)
{
    span.start += token_is(&script->tokens, span.start, "*") && span.end > span.start + 1;
    size_t at = span.start;
    bool is_whole = token_after(&script->tokens, at) == span.end;
    const struct span inside = {at + 1, span.end - 1};
    if (span_literal(&script->tokens, span))
        return read_string(script, scope, at);
    if (is_whole && script->tokens.items[at].kind == TOKEN_NAME)
        return token_is(&script->tokens, at, "None")
                   ? NULL
                   : read_variable(script, scope, at, read_requirements);
    if (is_whole && script->tokens.items[at].closer &&
        span_find(&script->tokens, inside, "for :") == inside.end)
        return read_parts(script, scope, inside, ",", read_requirements);
    const char *file = file_named(script, scope, span);
    scope.place.line = script->tokens.items[at].line;
    if (file)
        return reader_include(script->reader, scope, file);
    pass_over(script, scope, at, "this requirement or list is computed");
    return NULL;
}

static struct error *count_step(struct script *script, struct scope scope)
{
    if (++script->tokens.steps <= MOST_STEPS && script->depth <= DEEPEST_NESTING)
        return NULL;
    return reader_error(
        script->reader, scope.place,
        "its lists are nested more than %d deep, or take more than %d steps to follow",
        DEEPEST_NESTING, MOST_STEPS);
}

static struct error *read_requirements(struct script *script, struct scope scope, struct span span)
{
    TRY(count_step(script, scope));
    if (span.start >= span.end)
        return NULL;
    if (span_find(&script->tokens, span, "if") < span.end) {
        pass_over(script, scope, span.start, "this depends on a condition");
        return NULL;
    }
    script->depth++;
    struct error *error = span_joins_text(&script->tokens, span)
                              ? read_term(script, scope, span)
                              : read_parts(script, scope, span, "+", read_term);
    script->depth--;
    return error;
}

/* "NAME": LIST, or NAME=LIST in dict(), or "NAME"] = LIST. A name may end with :MARKER. */
static struct error *read_extra(struct script *script, struct scope scope, struct span span)
{
    struct reader *reader = script->reader;
    const struct token *key = &script->tokens.items[span.start];
    size_t sign = span.start + 1 + token_is(&script->tokens, span.start + 1, "]");
    if (!key->text || sign >= span.end ||
        (!token_is(&script->tokens, sign, ":") && !token_is(&script->tokens, sign, "=")))
        return NULL;
    const char *marker = str_after(key->text, ":");
    scope.place.line = key->line;
    if (*key->text != ':')
        scope.group = reader_group(reader, scope, GROUP_EXTRA,
                                   str_slice(reader->arena, key->text, strcspn(key->text, ":")));
    if (marker)
        TRY(reader_apply_marker(reader, marker, &scope));
    return read_requirements(script, scope, (struct span){sign + 1, span.end});
}

static struct error *read_extras(struct script *script, struct scope scope, struct span span)
{
    TRY(count_step(script, scope));
    if (span.start >= span.end)
        return NULL;
    size_t open =
        span.start + (token_is(&script->tokens, span.start, "dict") && span.end > span.start + 1);
    struct error *error = NULL;
    script->depth++;
    if (script->tokens.items[open].closer)
        error = read_parts(script, scope,
                           (struct span){open + 1, token_after(&script->tokens, open) - 1}, ",",
                           read_extra);
    else if (span.end == open + 1 && script->tokens.items[open].kind == TOKEN_NAME)
        error = token_is(&script->tokens, open, "None")
                    ? NULL
                    : read_variable(script, scope, open, read_extras);
    else
        error = read_extra(script, scope, span);
    script->depth--;
    return error;
}

static struct error *read_python(struct script *script, struct scope scope, struct span span)
{
    const char *clauses = span_literal(&script->tokens, span);
    TRY(count_step(script, scope));
    if (clauses) {
        scope.place.line = script->tokens.items[span.start].line;
        return reader_add_python(script->reader, scope, clauses);
    }
    if (span.end != span.start + 1 || script->tokens.items[span.start].kind != TOKEN_NAME)
        return NULL;
    script->depth++;
    struct error *error = read_variable(script, scope, span.start, read_python);
    script->depth--;
    return error;
}

/* Reads the last argument, or key of a dictionary, with this name. `found` may be NULL. */
static struct error *read_argument(struct script *script, struct scope scope, const char *name,
                                   span_reader *read, bool *found)
{
    for (size_t at = script->tokens.count; at-- > 0;) {
        const struct token *token = &script->tokens.items[at];
        if (!token->is_in_brackets || !str_eq(token->text, name) ||
            !token_is(&script->tokens, at + 1, token->kind == TOKEN_STRING ? ":" : "="))
            continue;
        if (found)
            *found = true;
        scope.place.line = token->line;
        return read(script, scope, span_expression(&script->tokens, at + 2));
    }
    return NULL;
}

/* A script that always imports a framework needs it, listed or not. */
static struct error *read_imports(const struct script *script, struct scope scope)
{
    struct reader *reader = script->reader;
    for (size_t at = 0; at + 1 < script->tokens.count; at++) {
        const struct token *token = &script->tokens.items[at];
        if (!token->starts_line || token->is_indented || token[1].kind != TOKEN_NAME ||
            (!token_is(&script->tokens, at, "import") && !token_is(&script->tokens, at, "from")))
            continue;
        const struct package *package = name_index_find(&reader->pip_names, token[1].text);
        for (size_t i = 0; package && i < reader->requirements.count; i++)
            if (reader->requirements.items[i].spec.package == package &&
                reader->requirements.items[i].scope.group == scope.group)
                package = NULL;
        if (!package_is_framework(package))
            continue;
        scope.place.line = token->line;
        TRY(reader_add(reader,
                       &(struct requirement){scope, token[1].text, .spec.package = package}));
    }
    return NULL;
}

struct error *setup_py_read(struct reader *reader, struct scope scope, const char *text)
{
    struct script script = {.reader = reader};
    TRY(python_tokens(reader, scope.place, text, &script.tokens));
    scope.place.line = 1;
    reader_note_package(reader, scope);
    bool has_list = false;
    size_t listed = reader->listed.count;
    TRY(read_argument(&script, scope, "install_requires", read_requirements, &has_list));
    /* A list that is computed is most often the lines of a file that was opened elsewhere. */
    const char *file = script.has_unread && reader->listed.count == listed
                           ? file_named(&script, scope, (struct span){0, script.tokens.count})
                           : NULL;
    if (file) {
        reader_pass_over(reader, scope, "%s was read in place of the computed list",
                         str_printable(reader->arena, file));
        TRY(reader_include(reader, scope, file));
    }
    TRY(read_argument(&script, scope, "python_requires", read_python, NULL));
    TRY(read_argument(&script, scope, "extras_require", read_extras, NULL));
    if (!has_list)
        TRY(reader_include_first(reader, scope, "setup.cfg"));
    if (!has_list && reader->listed.count == listed)
        TRY(reader_include_first(reader, scope, "pyproject.toml"));
    TRY(read_imports(&script, scope));
    scope.group = reader_group(reader, scope, GROUP_BUILD, "build-system");
    return read_argument(&script, scope, "setup_requires", read_requirements, NULL);
}
