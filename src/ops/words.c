#include "ops/words.h"

#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"
#define SIGNS "=<>!~"

static bool is_spec(struct arena *arena, struct catalog *catalog, const char *text)
{
    struct spec ignored;
    return !spec_parse(arena, catalog_packages(catalog), text, &ignored);
}

static bool starts_with_any(const char *text, const char *marks)
{
    return *text && strchr(marks, *text);
}

/* One argument may hold several specs, parted by spaces, or by commas before their names. */
static void split_argument(struct arena *arena, struct catalog *catalog, const char *argument,
                           struct strlist *pieces)
{
    char *text = str_trim(arena, str_plain_spaces(arena, argument));
    if (!*text || is_spec(arena, catalog, text)) {
        strlist_push(arena, pieces, text);
        return;
    }
    for (char *comma = text; (comma = strchr(comma, ',')); comma++)
        if (comma > text && isalpha((unsigned char)comma[1]))
            *comma = ' ';
    struct strlist words = str_split(arena, text, LINE_SPACE "\r\n");
    strlist_extend(arena, pieces, &words);
}

static bool continues(const char *before, const char *piece)
{
    return *before && *piece &&
           (starts_with_any(piece, SIGNS ",+") ||
            (strchr(SIGNS, before[strlen(before) - 1]) && isdigit((unsigned char)*piece)));
}

/* Spaces around a sign part nothing: `torch == 2.4` is one word. */
static struct strlist whole_words(struct arena *arena, struct catalog *catalog,
                                  const struct strlist *arguments)
{
    struct strlist pieces = {0}, words = {0};
    FOR_EACH (argument, arguments)
        split_argument(arena, catalog, *argument, &pieces);
    for (size_t i = 0; i < pieces.count;) {
        struct buf word = {.arena = arena};
        do
            buf_add(&word, pieces.items[i++]);
        while (i < pieces.count && continues(pieces.items[i - 1], pieces.items[i]));
        bool is_listed = i < pieces.count && word.length > 1 && str_ends(word.data, ",");
        strlist_push(arena, &words, str_slice(arena, buf_text(&word), word.length - is_listed));
    }
    return words;
}

static bool has_release(struct catalog *catalog, const struct package *package, const char *prefix)
{
    if (package == PACKAGE_GCC) {
        /* Only the newest of each series is listed, and none is numbered .0. */
        const struct series *series = catalog_series_of(catalog, package, prefix);
        return series && version_between(prefix, NULL, series->newest) &&
               (version_length(prefix) == 1 || version_part(prefix, 1));
    }
    struct strlist versions = catalog_versions(catalog, package);
    FOR_EACH (version, &versions)
        if (version_starts(*version, prefix))
            return true;
    return false;
}

/* Tags leave out the dot, as cu124 and py310 do, and only the releases tell where it was. */
static const char *with_dot(struct arena *arena, struct catalog *catalog,
                            const struct package *package, const char *tag)
{
    size_t length = strspn(tag, DIGITS);
    if (tag[length] && !str_eq(tag + length, "x"))
        return tag;
    const char *digits = str_slice(arena, tag, length);
    if (length > strlen("1234") || has_release(catalog, package, digits))
        return digits;
    for (size_t major = length; --major > 0;) {
        const char *version = str_format(arena, "%.*s.%s", (int)major, digits, digits + major);
        if (has_release(catalog, package, version))
            return version;
    }
    return digits;
}

/* The spellings of wheels (cu124), git (v12.4), Spack (cuda@12.4), modules (cuda/12.4), images
 * (cuda:12.4) and apt (gcc-11). What is none of these is left for spec_parse to judge. */
static const char *respell(struct arena *arena, struct catalog *catalog, const char *word)
{
    if (is_spec(arena, catalog, word))
        return word;
    const char *text = str_lower(arena, word), *version = text + strcspn(text, DIGITS), *build;
    if (!*version)
        return word;
    char *name = str_slice(arena, text, (size_t)(version - text));
    size_t length = strlen(name);
    if (str_eq(name, "v"))
        return version;
    /* spec_parse answers cuda12.4 with the sign that it lacks. */
    if (length && isalpha((unsigned char)name[length - 1]) && !strpbrk(name, "-_@/:=") &&
        strchr(version, '.'))
        return word;
    if (str_matches_any("*[-_@/:=]v", name))
        length--;
    if (length && strchr("-_@/:=", name[length - 1]))
        length--;
    name[length] = '\0';
    const char *full = str_eq(name, "cu") ? "cuda" : str_eq(name, "cp") ? "python" : name;
    const struct package *package = package_lookup(arena, catalog_packages(catalog), full, &build);
    if (!package)
        return word;
    /* NVIDIA's own packages are named like cuda-compat-12-9. */
    if (str_starts(full, "cuda"))
        version = str_replace(arena, version, "-", ".");
    const char *spec = str_format(arena, "%s=%s", full, with_dot(arena, catalog, package, version));
    return is_spec(arena, catalog, spec) ? spec : word;
}

/* To pip `==11` is 11.0. Where there never was a GCC 11.0 or a CUDA 10.2.0, the series is meant. */
static void loosen_exact(struct catalog *catalog, struct spec *spec)
{
    if (package_is_wheel(spec->package))
        return;
    FOR_EACH (clause, &spec->clauses) {
        if (clause->relation != IS_EQUAL)
            continue;
        struct strlist versions = catalog_versions(catalog, spec->package);
        bool is_release = false, is_series = false;
        FOR_EACH (version, &versions) {
            is_release = is_release || version_compare(*version, clause->version) == 0;
            is_series = is_series || version_starts(*version, clause->version);
        }
        if (is_series && !is_release)
            clause->relation = IS_PREFIX;
    }
}

static bool only_cuda_has(struct arena *arena, struct catalog *catalog,
                          const struct package *package, const char *word)
{
    const char *version = version_prefix(arena, word);
    return version && package != PACKAGE_CUDA && catalog_first_cuda(catalog, version) &&
           !has_release(catalog, package, version);
}

static bool is_version_at(const struct strlist *words, size_t index)
{
    return index < words->count && isdigit((unsigned char)*words->items[index]);
}

static struct error *unclear_owner(struct arena *arena, const struct package *package,
                                   const char *word)
{
    const char *version = str_printable(arena, word);
    return error_hint(arena,
                      error_new(arena, ERROR_INPUT, "%s could be a release of %s or of CUDA",
                                version, package_title(package)),
                      "write %s=%s or cuda=%s", package_name(package), version, version);
}

static struct error *read_words(struct arena *arena, struct catalog *catalog,
                                const struct strlist *arguments, bool narrowest,
                                struct specs *specs, struct notes *notes)
{
    struct strlist words = whole_words(arena, catalog, arguments);
    FOR_EACH (word, &words)
        *word = respell(arena, catalog, *word);
    for (size_t next = 0; next < words.count;) {
        const char *word = words.items[next++];
        struct spec spec;
        TRY(spec_parse(arena, catalog_packages(catalog), word, &spec));
        if (!spec.clauses.count && !strchr(word, '=') && is_version_at(&words, next) &&
            (narrowest || !only_cuda_has(arena, catalog, spec.package, words.items[next]))) {
            TRY(spec_parse(arena, catalog_packages(catalog),
                           str_format(arena, "%s=%s", word, words.items[next++]), &spec));
            const char *version = words.items[next - 1];
            if (spec.package != PACKAGE_CUDA && version_valid(version) &&
                version_length(version) > 1 && catalog_first_cuda(catalog, version))
                notes_add(arena, notes, "read-as",
                          "%s is read as a release of %s; for the toolkit, write cuda=%s", version,
                          package_title(spec.package), version);
            if (narrowest && spec.package != PACKAGE_CUDA && is_version_at(&words, next))
                return unclear_owner(arena, spec.package, words.items[next]);
        }
        if (!narrowest)
            loosen_exact(catalog, &spec);
        VEC_PUSH(arena, specs, spec);
    }
    return NULL;
}

struct error *words_to_specs(struct arena *arena, struct catalog *catalog,
                             const struct strlist *words, struct specs *specs, struct notes *notes)
{
    return read_words(arena, catalog, words, false, specs, notes);
}

struct error *words_to_narrowest_specs(struct arena *arena, struct catalog *catalog,
                                       const struct strlist *words, struct specs *specs)
{
    return read_words(arena, catalog, words, true, specs, &(struct notes){0});
}
