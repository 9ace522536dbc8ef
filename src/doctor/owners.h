/* Whose a file is: a distribution's, torch's cache's, or nobody's that we know. */
#pragma once

#include "doctor/session.h"

struct owner {
    const struct record *dist;               /* NULL unless pip installed the file. */
    const struct installed_framework *wheel; /* NULL unless the catalog knows that package. */
    struct built_for built;
    bool in_environment; /* Its environment's installer can replace it. */
    const char *title;   /* "flash-attn", or the file's name. */
    const char *key;     /* What to call it in a cause's name. */
};

/* `interpreter` may be NULL in all of these. */

/* It may read every RECORD, so it is for files that have a finding. */
const struct owner *owner_of_file(struct doctor *doctor, struct interpreter *interpreter,
                                  const char *path);
const struct owner *owner_of_dist(struct doctor *doctor, struct interpreter *interpreter,
                                  const struct record *dist);
const struct owner *owner_of_wheel(struct doctor *doctor, struct interpreter *interpreter,
                                   const struct installed_framework *wheel);
/* The entry of site-packages that holds the file, else the file itself. */
const char *package_dir_of(struct doctor *doctor, const struct interpreter *interpreter,
                           const char *path);
