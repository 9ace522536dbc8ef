#include "base/demangle.h"

#include <stdlib.h>

/* From libsupc++, whose header is for C++ only. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

const char *demangle(struct arena *arena, const char *symbol)
{
    /* Without this check a C name such as "f" would be read as the type float. */
    if (!str_starts(symbol, "_Z"))
        return symbol;
    int status = 0;
    char *plain = __cxa_demangle(symbol, NULL, NULL, &status);
    const char *name = plain ? str_copy(arena, plain) : symbol;
    free(plain);
    return name;
}

const char *demangle_briefly(struct arena *arena, const char *symbol)
{
    static const char long_string[] =
        "basic_string<char, std::char_traits<char>, std::allocator<char> >";
    return str_printable(arena, str_replace(arena, demangle(arena, symbol), long_string, "string"));
}
