/* What the dynamic loader reads of an ELF file for this processor. Every offset in the file is
 * checked before it is followed. */
#pragma once

#include "base/str.h"

#include <elf.h>
#include <stdint.h>

struct bytes {
    const unsigned char *start;
    size_t size;
};

/* Copies `size` bytes from `offset`. False if they are not all there. */
bool bytes_read(struct bytes bytes, uint64_t offset, void *out, size_t size);
/* Empty if the range is not wholly inside. */
struct bytes bytes_part(struct bytes bytes, uint64_t offset, uint64_t size);

enum elf_state {
    ELF_LOADABLE, /* A program or a shared library. */
    ELF_OTHER,    /* An object file, a core dump or separate debugging data. */
    ELF_FOREIGN,  /* For another processor. */
    ELF_NOT_ELF,
    ELF_DAMAGED,
    ELF_UNREADABLE,
};

/* A symbol version that a file defines, or needs from `library`. */
struct elf_version {
    const char *name, *library; /* `library` is NULL for a definition. */
    unsigned index;
    bool weak;
};

struct elf_file {
    enum elf_state state;
    const char *problem; /* Why it is not loadable: "is cut short". */
    struct bytes content, fatbin;

    bool is_program;
    bool no_default_dirs; /* Linked with -z nodefaultlib. */
    const char *interpreter, *soname, *rpath, *runpath;
    struct strlist needed;
    struct {
        VEC_OF(struct elf_version);
    } versions;

    /* For symbols.c. A table whose size the file does not state runs to its segment's end. */
    struct bytes strings, symbols, symbol_versions, gnu_hash, sysv_hash, relocations[2];
    size_t symbol_count;
};

/* NULL if the offset is outside the dynamic string table. */
const char *elf_string(const struct elf_file *file, uint64_t offset);
