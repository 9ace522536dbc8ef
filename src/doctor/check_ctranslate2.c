/* ctranslate2 is linked with none of CUDA, and opens cuBLAS and cuDNN by name. */
#include "base/path.h"
#include "doctor/check_opened.h"
#include "doctor/fixes.h"
#include "doctor/nvidia.h"
#include "doctor/package_fixes.h"
#include "python/dist_info.h"

#include <string.h>

/* A library that is opened by name, and the wheel of NVIDIA's that has it. */
struct opened {
    const char *soname, *requirement, *dir; /* `dir` is below site-packages. */
};

struct opened_list {
    VEC_OF(struct opened);
};

/* The major in the file's first "libcublas.so.N" that it is not linked with, or 0. */
static long cublas_opened(const struct elf_file *file)
{
    static const char name[] = "\0libcublas.so.1";
    const unsigned char *at =
        memmem(file->content.start, file->content.size, name, sizeof name - 1);
    unsigned char rest[2];
    if (!at ||
        !bytes_read(file->content, (uint64_t)(at - file->content.start) + sizeof name - 1, rest,
                    sizeof rest) ||
        rest[0] < '1' || rest[0] > '9' || rest[1])
        return 0;
    FOR_EACH (needed, &file->needed)
        if (str_starts(*needed, "libcublas"))
            return 0;
    return 10 + rest[0] - '0';
}

static struct opened cublas_of(struct arena *arena, long cuda)
{
    const char *soname = str_format(arena, "libcublas.so.%ld", cuda);
    return cuda < 13 ? (struct opened){soname, str_format(arena, "nvidia-cublas-cu%ld", cuda),
                                       "nvidia/cublas/lib"}
                     : (struct opened){soname, str_format(arena, "nvidia-cublas==%ld.*", cuda),
                                       str_format(arena, "nvidia/cu%ld/lib", cuda)};
}

/* A wheel's copy of libcudnn is only a front, which opens the rest. */
static void add_cudnn(struct arena *arena, const struct dist_files *files, long cuda,
                      struct opened_list *opened)
{
    long major = 0;
    FOR_EACH (file, files) {
        if (str_starts(path_name(file->path), "libcudnn_"))
            return;
        if (str_matches_any("libcudnn-*.so.[0-9]*", path_name(file->path)))
            major = version_part(library_file_version(arena, file->path), 0);
    }
    if (major >= 8)
        VEC_PUSH(
            arena, opened,
            (struct opened){
                str_format(arena, major == 8 ? "libcudnn_ops_infer.so.%ld" : "libcudnn_ops.so.%ld",
                           major),
                str_format(arena, "nvidia-cudnn-cu%ld==%ld.*", cuda, major), "nvidia/cudnn/lib"});
}

/* Its own wheel cannot be installed where another release fills that folder. */
static bool is_taken(struct doctor *doctor, struct interpreter *interpreter,
                     const struct opened *library)
{
    return str_starts(library->soname, "libcudnn") &&
           records_find(interpreter_dists(&doctor->python, interpreter), "nvidia-cudnn-*");
}

static struct cure fix_opened(struct doctor *doctor, struct interpreter *interpreter,
                              const char *site, const struct opened_list *missing, long cuda)
{
    struct arena *arena = doctor->arena;
    struct strlist requirements = {0}, dirs = {0};
    FOR_EACH (library, missing) {
        const char *dir = path_join(arena, site, library->dir);
        strlist_push(arena, &dirs, dir);
        if (path_exists(path_join(arena, dir, library->soname)))
            continue;
        strlist_push(arena, &requirements, library->requirement);
        if (!is_taken(doctor, interpreter, library) && !strpbrk(dir, ":;"))
            continue;
        struct specs specs = {0};
        VEC_PUSH(arena, &specs,
                 spec_make(arena, PACKAGE_CUDA, IS_PREFIX, str_format(arena, "%ld", cuda), NULL));
        if (str_starts(library->soname, "libcudnn"))
            VEC_PUSH(arena, &specs, library_spec(arena, nvidia_library(doctor, library->soname)));
        return fix_switch_to(doctor, "switch to a stack that has it", &specs);
    }
    struct cure install = {0};
    if (requirements.count)
        install = cure_install(doctor_maker(doctor), &interpreter->env, requirements,
                               strlist_of(arena, "--no-deps", NULL));
    return cure_for(arena,
                    requirements.count
                        ? "install NVIDIA's wheel of it, and put that on the loader's path"
                        : "put this environment's own copy on the loader's path",
                    cure_then(arena, install, fix_add_library_dirs(doctor, &dirs)));
}

static void check_file(struct doctor *doctor, struct interpreter *interpreter,
                       const struct record *dist, const struct dist_files *files, const char *path)
{
    struct arena *arena = doctor->arena;
    const struct elf_file *file = loader_file(&doctor->loader, path);
    long cuda = file && file->state == ELF_LOADABLE ? cublas_opened(file) : 0;
    if (!cuda)
        return;
    /* It imports torch if that is there, and then finds whatever torch has loaded. */
    const struct framework *torch = interpreter_framework(
        &doctor->python, interpreter, catalog_package(doctor->catalog, "torch"));
    struct image image = image_fork(torch ? &torch->image : &interpreter->image, arena);
    image.presumed_dirs = (struct strlist){0};
    struct strlist bound = binding_libraries(arena, &interpreter->binding, dist->name);
    FOR_EACH (library, &bound)
        image_open(&image, *library, NULL);
    const struct object *caller = image_open(&image, path, NULL);
    struct opened_list opened = {0}, missing = {0};
    struct strlist names = {0};
    VEC_PUSH(arena, &opened, cublas_of(arena, cuda));
    add_cudnn(arena, files, cuda, &opened);
    FOR_EACH (library, &opened) {
        if (object_loads(image_open(&image, library->soname, caller)))
            continue;
        VEC_PUSH(arena, &missing, *library);
        strlist_push(arena, &names, library->soname);
    }
    if (!missing.count)
        return;
    doctor_report(
        doctor,
        (struct sighting){
            .cause = str_format(arena, "opened %s", dist->path),
            .weight = doctor_has_gpu(doctor) ? WEIGHT_ERROR : WEIGHT_WARNING,
            .code = "missing-library",
            .message = str_format(
                arena,
                "%s opens %s, for CUDA %ld, when it first uses a GPU, and the loader finds none",
                dist_title(arena, dist), strlist_prose(arena, &names, "and"), cuda),
            .fix = fix_opened(doctor, interpreter, path_parent(arena, dist->path), &missing, cuda),
            .file = path,
            .chain = strlist_of(arena, path, names.items[0], NULL)});
}

void check_ctranslate2(struct doctor *doctor, struct interpreter *interpreter)
{
    const struct record *dist =
        records_find(interpreter_dists(&doctor->python, interpreter), "ctranslate2");
    struct dist_files files =
        dist ? dist_files(doctor->arena, dist, LIBRARY_NAMES) : (struct dist_files){0};
    FOR_EACH (file, &files)
        check_file(doctor, interpreter, dist, &files, file->path);
}
