#include "base/quote.h"

#include <string.h>

const char *sh_quote(struct arena *arena, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+.,:/@=";
    /* zsh expands a word that starts with "=". */
    if (*word && *word != '=' && !word[strspn(word, plain)])
        return word;
    return str_format(arena, "'%s'", str_replace(arena, word, "'", "'\\''"));
}

const char *sh_join(struct arena *arena, const struct strlist *words)
{
    struct strlist quoted = {0};
    FOR_EACH (word, words)
        strlist_push(arena, &quoted, sh_quote(arena, *word));
    return strlist_join(arena, &quoted, " ");
}
