/* One file under examination, in the process that would hold it. */
#pragma once

#include "doctor/session.h"

enum role {
    ROLE_ASKED,     /* The user named it. */
    ROLE_FRAMEWORK, /* A framework's import opens it. */
    ROLE_ENTRY,     /* A program or a Python module that a scan found. */
    ROLE_PLUGIN,    /* A library that a scan found and nothing there needs. It may be optional. */
};

struct subject {
    struct doctor *doctor;
    struct arena *arena; /* Lives only as long as the subject. */
    enum role role;
    bool in_environment;              /* Found by a scan of a Python environment. */
    const struct strlist *neighbours; /* The files that the same scan found. */
    bool is_module;
    struct interpreter *interpreter; /* NULL if Python would not load it. */
    struct framework *framework;     /* The installed one that it is a part or an extension of. */
    const struct package *extends;   /* The framework that it calls, or NULL. */
    struct image image;
    size_t first_own; /* The image's objects before this one were loaded already. */
    struct scope scope;
};

/* Works out the process for a loadable file, given `doctor`, `arena`, `role` and `in_environment`.
 * `around` is the environment that holds the file, or NULL. */
void subject_load(struct subject *subject, const char *path, struct interpreter *around,
                  const struct strlist *presumed_dirs);
/* The subject for one of a framework's entries. */
struct subject subject_of_entry(struct doctor *doctor, struct arena *arena,
                                struct interpreter *interpreter, struct framework *framework,
                                struct object *entry);

static inline struct object *subject_root(const struct subject *subject)
{
    return subject->scope.items[0].object;
}

/* The paths from the subject to an object; only its own if it is outside the scope. */
struct strlist subject_chain(const struct subject *subject, const struct object *object);
/* The same for `requester`, and then what it needs. */
struct strlist subject_chain_to(const struct subject *subject, const struct object *requester,
                                const struct need *need);
/* A file's name, fit for a message. */
const char *subject_name(const struct subject *subject, const char *path);
/* Whether the object is one of the files of the subject's framework. */
bool subject_framework_owns(const struct subject *subject, const struct object *object);
/* The weight of a failure to load. An environment holds many optional files, so there only a
 * failure that involves CUDA or a framework is an error. */
enum weight subject_weight(const struct subject *subject, bool involves_stack);

/* The checks. Each reports to the subject's doctor. */

/* Says whether every library was found, the driver's aside. */
bool check_libraries(struct subject *subject);
/* Says whether every symbol version was. */
bool check_versions(struct subject *subject);
/* Says whether every symbol was. */
bool check_symbols(struct subject *subject);
void check_mixing(struct subject *subject);
void check_shadowing(struct subject *subject);
void check_gpu_code(struct subject *subject);
void check_driver_needs(struct subject *subject);

/* A symbol of its framework's that the subject needs and cannot get, readably; or NULL. */
const char *framework_symbol_lacked(const struct subject *subject);

/* `requester` needs a library of another CUDA than the rest of the process. False if it is
 * not so. */
bool report_other_cuda(struct subject *subject, const struct object *requester,
                       const struct need *need);
/* `provider` hides a copy that would have served. False if there is no such copy. `failure` says
 * what breaks, or is NULL. */
bool report_shadowing(struct subject *subject, const struct object *provider, const char *failure);
/* `provider` is older than the one that `requester` was linked with, and lacks `symbol`. */
void report_old_nvidia_library(struct subject *subject, const struct object *requester,
                               const struct object *provider, const char *symbol);
/* `requester` calls a framework that is not installed, or asks of it what it does not have. */
void report_framework_lacks(struct subject *subject, const struct object *requester,
                            const struct package *framework, const char *lacked);
