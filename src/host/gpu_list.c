/* Reads several GPUs, or a number of them, as people, Slurm and build variables write them. */
#include "host/host.h"

#include <regex.h>
#include <string.h>

/* The text of the pattern's first group, or NULL. */
static const char *capture(struct arena *arena, const char *pattern, const char *text)
{
    regex_t compiled;
    regmatch_t groups[2];
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE) != 0)
        out_of_memory();
    bool matched = regexec(&compiled, text, 2, groups, 0) == 0;
    regfree(&compiled);
    return matched ? str_slice(arena, text + groups[1].rm_so,
                               (size_t)(groups[1].rm_eo - groups[1].rm_so))
                   : NULL;
}

/* Without what says how many there are or how they are asked for. Only their kind limits
 * a stack. */
static const char *undecorated(struct arena *arena, const char *text)
{
    static const char *const patterns[] = {
        "^(.+) gpus$",                  /* H100 GPUs */
        "^gpu [0-9]+:(.+)$",            /* nvidia-smi -L */
        "^[-a-z=/]*gpu:(.+)$",          /* --gres=gpu:a100 */
        "^(.+)[:=][0-9]{1,2}$",         /* a100:2 */
        "^[0-9]{1,2} *[x*](.+)$",       /* 2x A100 */
        "^[1-9] (.+)$",                 /* 2 A100 */
        "^(.+[0-9 ])[x*] *[0-9]{1,2}$", /* A100 x2 */
        "^(.+)[-_ ][0-9]g\\.[0-9]+gb$", /* a100_3g.20gb, a part of one */
        "^(.+) mig$",                   /* A100 MIG 3g.20gb */
        "^([0-9]+[af]?)-real$",         /* CUDAARCHS */
        "^([0-9]+[af]?)-virtual$",
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        const char *inner = capture(arena, patterns[i], text);
        text = inner ? str_trim(arena, inner) : text;
    }
    return text;
}

/* "7.5 8.0" and "A100 H100" are two each, but "A100 80" and "A6000 Ada" are not. */
static bool read_spaced(struct arena *arena, struct catalog *catalog, const char *text,
                        struct gpus *gpus)
{
    struct strlist words = str_split(arena, text, " ");
    struct gpus found = {0};
    size_t plain_numbers = 0;
    FOR_EACH (word, &words) {
        struct gpu gpu;
        if (!strpbrk(*word, "0123456789") || gpu_parse(arena, catalog, *word, &gpu))
            return false;
        plain_numbers += !(*word)[strspn(*word, "0123456789")];
        VEC_PUSH(arena, &found, gpu);
    }
    if (plain_numbers && plain_numbers < words.count)
        return false;
    FOR_EACH (gpu, &found)
        VEC_PUSH(arena, gpus, *gpu);
    return true;
}

static struct error *read_item(struct arena *arena, struct catalog *catalog, const char *text,
                               struct gpus *gpus)
{
    struct gpu gpu;
    if (gpu_parse(arena, catalog, text, &gpu)) {
        if (read_spaced(arena, catalog, text, gpus))
            return NULL;
        TRY(gpu_parse(arena, catalog, undecorated(arena, text), &gpu));
    }
    VEC_PUSH(arena, gpus, gpu);
    return NULL;
}

static const char *without_remarks(struct arena *arena, const char *text)
{
    struct buf kept = {.arena = arena};
    for (bool inside = false; *text; text++) {
        inside = inside || (*text == '(' && strchr(text, ')'));
        if (!inside)
            buf_add_bytes(&kept, text, 1);
        inside = inside && *text != ')';
    }
    return buf_text(&kept);
}

struct error *gpus_parse(struct arena *arena, struct catalog *catalog, const char *text,
                         struct gpus *gpus)
{
    enum { LONGEST_BYTES = 4096 };
    static const char *const spellings[][2] = {
        {"+PTX", ""}, {"+ptx", ""}, {"\u00d7", "x"}, {" and ", ","}, {" or ", ","}};
    if (strlen(text) > LONGEST_BYTES)
        return error_new(arena, ERROR_INPUT, "a list of GPUs is longer than the limit of %d bytes",
                         LONGEST_BYTES);
    /* A name can hold a comma or brackets itself: "A100, 80GB", "RTX 6000 (Ada)". */
    struct gpu gpu;
    struct error *as_one = gpu_parse(arena, catalog, text, &gpu);
    if (!as_one) {
        VEC_PUSH(arena, gpus, gpu);
        return NULL;
    }
    text = without_remarks(arena, str_plain_spaces(arena, text));
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        text = str_replace(arena, text, spellings[i][0], spellings[i][1]);
    struct strlist items = str_split(arena, text, ",;+|\n");
    size_t before = gpus->count;
    FOR_EACH (item, &items)
        TRY(read_item(arena, catalog, str_trim(arena, *item), gpus));
    return gpus->count > before ? NULL : as_one;
}
