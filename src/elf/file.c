#include "elf/file.h"

#include <string.h>

bool bytes_read(struct bytes bytes, uint64_t offset, void *out, size_t size)
{
    if (offset > bytes.size || size > bytes.size - offset)
        return false;
    memcpy(out, bytes.start + offset, size);
    return true;
}

struct bytes bytes_part(struct bytes bytes, uint64_t offset, uint64_t size)
{
    if (!size || offset > bytes.size || size > bytes.size - offset)
        return (struct bytes){0};
    return (struct bytes){bytes.start + offset, size};
}

const char *elf_string(const struct elf_file *file, uint64_t offset)
{
    return offset < file->strings.size ? (const char *)file->strings.start + offset : NULL;
}
