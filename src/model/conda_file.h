/* NAME-VERSION-BUILD, as conda names its packages' files and records. */
#pragma once

#include "base/str.h"

struct conda_file {
    const char *name, *version, *build;
};

/* False unless `file_name` has the three parts, and then .conda, .tar.bz2 or a record's .json. */
bool conda_file_parse(struct arena *arena, const char *file_name, struct conda_file *parts);
