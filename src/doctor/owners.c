#include "doctor/owners.h"

#include "base/path.h"
#include "doctor/jit_cache.h"
#include "python/dist_info.h"
#include "python/naming.h"

const char *package_dir_of(struct doctor *doctor, const struct interpreter *interpreter,
                           const char *path)
{
    const char *package = interpreter_package_dir(doctor->arena, interpreter, path);
    return package ? package : path;
}

static bool lies_in(struct arena *arena, const struct interpreter *interpreter, const char *path)
{
    return interpreter_package_dir(arena, interpreter, path) != NULL;
}

static struct owner *make_owner(struct doctor *doctor, struct interpreter *interpreter,
                                const struct record *dist, const struct installed_framework *wheel)
{
    struct arena *arena = doctor->arena;
    struct owner *owner = ARENA_NEW(arena, struct owner);
    *owner = (struct owner){
        dist, wheel, .in_environment = wheel || lies_in(arena, interpreter, dist->path),
        .title = str_printable(arena, wheel ? package_name(wheel->package) : dist->name),
        .key = wheel ? wheel->dir : dist->path};
    owner->built = wheel ? wheel->built
                         : dist_built_for(arena, doctor->catalog, dist,
                                          interpreter ? interpreter->env.python : "3");
    return owner;
}

const struct owner *owner_of_wheel(struct doctor *doctor, struct interpreter *interpreter,
                                   const struct installed_framework *wheel)
{
    const struct records *dists = interpreter_dists(&doctor->python, interpreter);
    return make_owner(doctor, interpreter,
                      wheel->from_conda ? NULL : records_find(dists, wheel->distribution), wheel);
}

const struct owner *owner_of_dist(struct doctor *doctor, struct interpreter *interpreter,
                                  const struct record *dist)
{
    struct distribution known;
    const struct installed_framework *wheel =
        lies_in(doctor->arena, interpreter, dist->path) &&
                distribution_lookup(doctor->arena, doctor->catalog, dist->name, &known)
            ? python_env_find(&interpreter->env, known.package)
            : NULL;
    return make_owner(doctor, interpreter, dist, wheel);
}

static const struct owner *find_owner(struct doctor *doctor, struct interpreter *interpreter,
                                      const char *path)
{
    struct arena *arena = doctor->arena;
    const char *entry = package_dir_of(doctor, interpreter, path);
    const struct installed_framework *wheel =
        lies_in(arena, interpreter, path)
            ? python_env_find(&interpreter->env,
                              package_of_folder(doctor->catalog, path_name(entry)))
            : NULL;
    if (wheel)
        return owner_of_wheel(doctor, interpreter, wheel);
    const struct record *dist = in_jit_cache(doctor, path) ? NULL : dist_above(arena, path);
    if (!dist && interpreter)
        dist = dist_edited_at(arena, interpreter_dists(&doctor->python, interpreter), path);
    if (dist)
        return owner_of_dist(doctor, interpreter, dist);
    struct owner *owner = ARENA_NEW(arena, struct owner);
    *owner = (struct owner){.title = str_printable(arena, path_name(entry)),
                            .key = str_copy(arena, entry)};
    return owner;
}

const struct owner *owner_of_file(struct doctor *doctor, struct interpreter *interpreter,
                                  const char *path)
{
    const struct owner *owner = map_get(&doctor->owners, path);
    if (!owner) {
        path = str_copy(doctor->arena, path);
        owner = find_owner(doctor, interpreter, path);
        map_put(doctor->arena, &doctor->owners, path, (void *)owner);
    }
    return owner;
}
