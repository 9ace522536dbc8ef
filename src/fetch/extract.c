/* libarchive only reads here. Its own writer checks a path and then uses it, which is not safe
 * while other archives are unpacked into the same folder. */
#include "fetch/extract.h"

#include "base/file.h"
#include "base/path.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BYTES = 256 * 1024, WRITEBACK_BYTES = 8 * 1024 * 1024 };

struct reader {
    struct arena *arena;
    struct extraction *shared;
    struct archive *archive;
    struct archive_entry *entry;
    const char *name;
    long long bytes_reported;
};

static const char *entry_name(const struct reader *reader)
{
    const char *name = archive_entry_pathname(reader->entry);
    return str_printable(reader->arena, name ? name : "");
}

static struct error *unsafe(const struct reader *reader, const char *problem)
{
    return error_new(reader->arena, ERROR_SYSTEM, "unsafe entry '%s': %s", entry_name(reader),
                     problem);
}

static struct error *cannot_write(const struct reader *reader)
{
    int number = errno;
    const char *name = entry_name(reader);
    errno = number;
    return error_errno(reader->arena, "cannot write %s", name);
}

static struct error *damaged(const struct reader *reader)
{
    const char *problem = archive_error_string(reader->archive);
    return error_new(reader->arena, ERROR_SYSTEM, "the archive is damaged: %s",
                     str_printable(reader->arena, problem ? problem : "it ends early"));
}

static struct strlist components(struct arena *arena, const char *path)
{
    struct strlist all = str_split(arena, path, "/"), kept = {0};
    FOR_EACH (part, &all)
        if (!str_eq(*part, "."))
            strlist_push(arena, &kept, *part);
    return kept;
}

/* The components of a name in the archive, less the top folder. */
static struct error *place_of(const struct reader *reader, const char *name, struct strlist *place)
{
    *place = components(reader->arena, name);
    if (!name || *name == '/' || strlist_has(place, ".."))
        return unsafe(reader, "it leads outside the target folder");
    if (place->count) {
        place->items++;
        place->count--;
    }
    return NULL;
}

/* Opens the folder of the first `depth` components, making it if need be. Follows no link. */
static struct error *open_folder(const struct reader *reader, const struct strlist *place,
                                 size_t depth, int *folder)
{
    *folder = fcntl(reader->shared->root, F_DUPFD_CLOEXEC, 0);
    for (size_t i = 0; i < depth && *folder >= 0; i++) {
        AUTO_CLOSE int parent = *folder;
        bool exists = mkdirat(parent, place->items[i], 0777) == 0 || errno == EEXIST;
        int flags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
        *folder = exists ? openat(parent, place->items[i], flags) : -1;
    }
    if (*folder >= 0)
        return NULL;
    return errno == ENOTDIR ? unsafe(reader, "its path passes through a link or a file")
                            : cannot_write(reader);
}

/* For after a call that failed to make `name`: removes what is in the way, if that was why. */
static bool make_room(int folder, const char *name)
{
    return errno == EEXIST && (unlinkat(folder, name, 0) == 0 || errno == ENOENT);
}

static void report_progress(struct reader *reader)
{
    long long bytes = archive_filter_bytes(reader->archive, -1);
    reader->shared->bytes_read += bytes - reader->bytes_reported;
    reader->bytes_reported = bytes;
}

static struct error *copy_data(struct reader *reader, int file)
{
    for (la_int64_t position = 0, flushed = 0; !reader->shared->cancelled;) {
        const void *bytes;
        size_t length;
        la_int64_t offset;
        int status = archive_read_data_block(reader->archive, &bytes, &length, &offset);
        if (status == ARCHIVE_EOF) {
            la_int64_t size = archive_entry_size(reader->entry);
            return position < size && ftruncate(file, size) != 0 ? cannot_write(reader) : NULL;
        }
        if (status != ARCHIVE_OK)
            return damaged(reader);
        if ((offset != position && lseek(file, offset, SEEK_SET) < 0) ||
            !descriptor_write(file, bytes, length))
            return cannot_write(reader);
        position = offset + (la_int64_t)length;
        /* The disk works while we decompress, so that the final flush has little left to do. */
        if (position - flushed >= WRITEBACK_BYTES) {
            sync_file_range(file, flushed, position - flushed, SYNC_FILE_RANGE_WRITE);
            flushed = position;
        }
        report_progress(reader);
    }
    return NULL;
}

static struct error *write_file(struct reader *reader, int folder, const char *name)
{
    mode_t mode = archive_entry_perm(reader->entry) & 0111 ? 0777 : 0666;
    int file;
    while ((file = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)) < 0)
        if (!make_room(folder, name))
            return cannot_write(reader);
    struct error *error = copy_data(reader, file);
    /* NFS reports a full disk only now. */
    return close(file) != 0 && !error ? cannot_write(reader) : error;
}

/* A ".." after a name is refused, because that name may be a link to a higher folder. */
static bool link_stays_inside(struct arena *arena, const char *target, size_t depth)
{
    struct strlist parts = components(arena, target);
    size_t climbs = 0;
    for (size_t i = 0; i < parts.count; i++)
        if (str_eq(parts.items[i], "..") && climbs++ != i)
            return false;
    return target && *target != '/' && climbs <= depth;
}

static struct error *write_symlink(const struct reader *reader, int folder, const char *name,
                                   size_t depth)
{
    const char *target = archive_entry_symlink(reader->entry);
    if (!link_stays_inside(reader->arena, target, depth))
        return unsafe(reader, "the link leads outside the target folder");
    while (symlinkat(target, folder, name) != 0)
        if (!make_room(folder, name))
            return cannot_write(reader);
    return NULL;
}

static struct error *write_hard_link(const struct reader *reader, int folder, const char *name)
{
    struct strlist place;
    TRY(place_of(reader, archive_entry_hardlink(reader->entry), &place));
    if (!place.count)
        return unsafe(reader, "the link names no file of the archive");
    AUTO_CLOSE int source = -1;
    TRY(open_folder(reader, &place, place.count - 1, &source));
    const char *original = place.items[place.count - 1];
    struct stat status;
    /* A symbolic link would mean something else at another depth. */
    if (fstatat(source, original, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode))
        return unsafe(reader, "the link names no file of the archive");
    while (linkat(source, original, folder, name, 0) != 0)
        if (!make_room(folder, name))
            return cannot_write(reader);
    return NULL;
}

static struct error *write_entry(struct reader *reader)
{
    struct arena *arena = reader->arena;
    struct strlist place;
    TRY(place_of(reader, archive_entry_pathname(reader->entry), &place));
    mode_t type = archive_entry_filetype(reader->entry);
    if (place.count && str_starts(place.items[0], ".cudaenv"))
        return unsafe(reader, "that name is cudaenv's own");
    AUTO_CLOSE int folder = -1;
    if (type == AE_IFDIR)
        return open_folder(reader, &place, place.count, &folder);
    if (!place.count)
        return unsafe(reader, "it lies outside the archive's top folder");
    if (type == AE_IFREG && place.count == 1 && str_eq(place.items[0], "LICENSE"))
        place = strlist_of(arena, "licenses", str_format(arena, "%s.txt", reader->name), NULL);
    size_t depth = place.count - 1;
    TRY(open_folder(reader, &place, depth, &folder));
    if (archive_entry_hardlink(reader->entry))
        return write_hard_link(reader, folder, place.items[depth]);
    if (type == AE_IFLNK)
        return write_symlink(reader, folder, place.items[depth], depth);
    if (type == AE_IFREG)
        return write_file(reader, folder, place.items[depth]);
    return unsafe(reader, "it is not a file, a folder or a link");
}

static struct error *write_entries(struct reader *reader, const char *path)
{
    archive_read_support_filter_xz(reader->archive);
    archive_read_support_filter_gzip(reader->archive);
    archive_read_support_filter_zstd(reader->archive);
    archive_read_support_format_tar(reader->archive);
    if (archive_read_open_filename(reader->archive, path, READ_BYTES) != ARCHIVE_OK)
        return damaged(reader);
    while (!reader->shared->cancelled) {
        int status = archive_read_next_header(reader->archive, &reader->entry);
        if (status == ARCHIVE_EOF)
            break;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return damaged(reader);
        TRY(write_entry(reader));
    }
    return NULL;
}

struct error *extract_archive(struct arena *arena, struct extraction *shared, const char *path)
{
    struct reader reader = {
        .arena = arena, .shared = shared, .archive = archive_read_new(), .name = path_name(path)};
    if (!reader.archive)
        out_of_memory();
    struct error *error = write_entries(&reader, path);
    archive_read_free(reader.archive);
    return error ? error_wrap(arena, error, "cannot unpack %s", reader.name) : NULL;
}
