#include "model/conda_file.h"

#include <string.h>

bool conda_file_parse(struct arena *arena, const char *file_name, struct conda_file *parts)
{
    const char *ending = str_ends(file_name, ".conda")  ? ".conda"
                         : str_ends(file_name, ".json") ? ".json"
                                                        : ".tar.bz2";
    if (!str_ends(file_name, ending))
        return false;
    char *name = str_slice(arena, file_name, strlen(file_name) - strlen(ending));
    /* Only the name may hold a dash. */
    const char **from_the_end[] = {&parts->build, &parts->version};
    for (size_t i = 0; i < COUNT_OF(from_the_end); i++) {
        char *dash = strrchr(name, '-');
        if (!dash)
            return false;
        *dash = '\0';
        *from_the_end[i] = dash + 1;
    }
    parts->name = name;
    return true;
}
