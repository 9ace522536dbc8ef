/* A file's dynamic symbols, looked up through its own hash table as the loader does. */
#pragma once

#include "elf/file.h"

/* A symbol that a file needs from another. */
struct elf_import {
    const char *name;
    uint32_t hash;                     /* gnu_hash(name) */
    const struct elf_version *version; /* NULL for any. */
    size_t index;
};

struct elf_imports {
    VEC_OF(struct elf_import);
};

/* The hash function of DT_GNU_HASH tables. */
uint32_t gnu_hash(const char *text);

/* The undefined symbols that are not weak. */
struct elf_imports elf_imports(struct arena *arena, const struct elf_file *file);
/* Drops those that no relocation names: the loader never looks for them. */
void elf_keep_relocated(struct arena *arena, const struct elf_file *file,
                        struct elf_imports *imports);

bool elf_satisfies(const struct elf_file *file, const struct elf_import *import);
/* Whether the file exports `name`, in its default version. */
bool elf_exports(const struct elf_file *file, const char *name);
/* The name of the symbol at `index` if the file exports it, else NULL. */
const char *elf_export_at(const struct elf_file *file, size_t index);
/* False only if the file defines versions and this is not among them. */
bool elf_has_version(const struct elf_file *file, const char *version);

/* For a file with no section headers. */
size_t elf_count_symbols(const struct elf_file *file);
