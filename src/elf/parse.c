#include "elf/parse.h"

#include "elf/symbols.h"

#include <gelf.h>
#include <string.h>

/* Far above any real file's, and low enough to keep the checks on a damaged one quick. */
enum { MOST_VERSIONS = 2048, MOST_NEEDED = 2048 };

#if defined __aarch64__
enum { OWN_MACHINE = EM_AARCH64 };
#elif defined __powerpc64__
enum { OWN_MACHINE = EM_PPC64 };
#else
enum { OWN_MACHINE = EM_X86_64 };
#endif

static const char for_another_processor[] = "is for another kind of processor";

struct reader {
    struct arena *arena;
    struct elf_file *file;
    struct {
        VEC_OF(GElf_Phdr);
    } loads;
    struct bytes dynamic;
};

static bool reject(struct elf_file *file, enum elf_state state, const char *problem)
{
    file->state = state;
    file->problem = problem;
    return false;
}

/* From a run-time address to the end of its segment. */
static struct bytes bytes_at(const struct reader *reader, uint64_t address)
{
    FOR_EACH (load, &reader->loads) {
        uint64_t skipped = address - load->p_vaddr;
        if (address && address >= load->p_vaddr && skipped < load->p_filesz)
            return bytes_part(reader->file->content, load->p_offset + skipped,
                              load->p_filesz - skipped);
    }
    return (struct bytes){0};
}

static bool dynamic_entry(const struct reader *reader, size_t index, Elf64_Dyn *entry)
{
    return bytes_read(reader->dynamic, index * sizeof *entry, entry, sizeof *entry) &&
           entry->d_tag != DT_NULL;
}

/* Zero if the tag is missing. */
static uint64_t dynamic_value(const struct reader *reader, int64_t tag)
{
    uint64_t value = 0;
    Elf64_Dyn entry;
    for (size_t i = 0; dynamic_entry(reader, i, &entry); i++)
        if (entry.d_tag == tag)
            value = entry.d_un.d_val;
    return value;
}

static struct bytes dynamic_table(const struct reader *reader, int64_t tag)
{
    return bytes_at(reader, dynamic_value(reader, tag));
}

static struct bytes sized_table(const struct reader *reader, int64_t tag, int64_t size_tag)
{
    return bytes_part(dynamic_table(reader, tag), 0, dynamic_value(reader, size_tag));
}

static bool add_version(struct reader *reader, struct elf_version version)
{
    VEC_PUSH(reader->arena, &reader->file->versions, version);
    return version.name && reader->file->versions.count < MOST_VERSIONS;
}

static bool read_version_definitions(struct reader *reader)
{
    struct bytes table = dynamic_table(reader, DT_VERDEF);
    Elf64_Verdef entry = {.vd_next = table.size > 0};
    for (uint64_t at = 0; entry.vd_next; at += entry.vd_next) {
        Elf64_Verdaux name;
        if (!bytes_read(table, at, &entry, sizeof entry) ||
            !bytes_read(table, at + entry.vd_aux, &name, sizeof name) ||
            !add_version(reader, (struct elf_version){elf_string(reader->file, name.vda_name), NULL,
                                                      entry.vd_ndx, false}))
            return false;
    }
    return true;
}

static bool read_version_needs(struct reader *reader)
{
    struct bytes table = dynamic_table(reader, DT_VERNEED);
    Elf64_Verneed entry = {.vn_next = table.size > 0};
    for (uint64_t at = 0; entry.vn_next; at += entry.vn_next) {
        if (!bytes_read(table, at, &entry, sizeof entry))
            return false;
        const char *library = elf_string(reader->file, entry.vn_file);
        Elf64_Vernaux need = {.vna_next = 1};
        for (uint64_t next = at + entry.vn_aux; need.vna_next; next += need.vna_next)
            if (!library || !bytes_read(table, next, &need, sizeof need) ||
                !add_version(reader, (struct elf_version){elf_string(reader->file, need.vna_name),
                                                          library, need.vna_other & 0x7fff,
                                                          need.vna_flags & VER_FLG_WEAK}))
                return false;
    }
    return true;
}

static bool read_names(struct reader *reader)
{
    struct elf_file *file = reader->file;
    Elf64_Dyn entry;
    for (size_t i = 0; dynamic_entry(reader, i, &entry); i++) {
        const char *text = elf_string(file, entry.d_un.d_val);
        if (entry.d_tag == DT_NEEDED)
            strlist_push(reader->arena, &file->needed, text);
        else if (entry.d_tag == DT_SONAME)
            file->soname = text;
        else if (entry.d_tag == DT_RPATH)
            file->rpath = text;
        else if (entry.d_tag == DT_RUNPATH)
            file->runpath = text;
        else
            continue;
        if (!text || file->needed.count > MOST_NEEDED)
            return false;
    }
    if (file->runpath)
        file->rpath = NULL;
    return true;
}

static bool read_dynamic(struct reader *reader)
{
    struct elf_file *file = reader->file;
    file->strings = sized_table(reader, DT_STRTAB, DT_STRSZ);
    /* With a NUL at its end, every string in the table has one. */
    while (file->strings.size && file->strings.start[file->strings.size - 1])
        file->strings.size--;
    file->symbols = dynamic_table(reader, DT_SYMTAB);
    file->symbol_versions = dynamic_table(reader, DT_VERSYM);
    file->gnu_hash = dynamic_table(reader, DT_GNU_HASH);
    file->sysv_hash = dynamic_table(reader, DT_HASH);
    file->relocations[0] = sized_table(reader, DT_JMPREL, DT_PLTRELSZ);
    file->relocations[1] = sized_table(reader, DT_RELA, DT_RELASZ);
    uint64_t flags = dynamic_value(reader, DT_FLAGS_1);
    file->no_default_dirs = flags & DF_1_NODEFLIB;
    /* libc has an interpreter too, but also a soname. */
    file->is_program |= flags & DF_1_PIE;
    if (!file->strings.size || !file->symbols.size || !read_names(reader) ||
        !read_version_definitions(reader) || !read_version_needs(reader))
        return reject(file, ELF_DAMAGED, "has a damaged dynamic section");
    file->is_program |= file->interpreter && !file->soname;
    if (!file->symbol_count)
        file->symbol_count = elf_count_symbols(file);
    if (file->symbol_count > file->symbols.size / sizeof(Elf64_Sym))
        return reject(file, ELF_DAMAGED, "has a damaged symbol table");
    return true;
}

static bool read_segments(struct reader *reader, Elf *elf, const GElf_Ehdr *header)
{
    struct elf_file *file = reader->file;
    if (header->e_phentsize != sizeof(Elf64_Phdr) || !header->e_phnum ||
        header->e_phoff % sizeof(uint64_t))
        return reject(file, ELF_DAMAGED, "has damaged program headers");
    GElf_Phdr dynamic = {0};
    for (int i = 0; i < header->e_phnum; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(elf, i, &segment))
            return reject(file, ELF_DAMAGED, "is cut short");
        struct bytes content = bytes_part(file->content, segment.p_offset, segment.p_filesz);
        if (segment.p_type == PT_LOAD && content.size != segment.p_filesz)
            return reject(file, ELF_DAMAGED, "is cut short");
        if (segment.p_type == PT_LOAD)
            VEC_PUSH(reader->arena, &reader->loads, segment);
        else if (segment.p_type == PT_DYNAMIC)
            dynamic = segment;
        else if (segment.p_type == PT_INTERP && content.size && !content.start[content.size - 1])
            file->interpreter = (const char *)content.start;
    }
    if (dynamic.p_type && !dynamic.p_filesz)
        return reject(file, ELF_OTHER, "holds only debugging data");
    reader->dynamic = bytes_at(reader, dynamic.p_vaddr);
    if (!reader->dynamic.size && (dynamic.p_type || !file->is_program || !reader->loads.count))
        return reject(file, ELF_DAMAGED, "has damaged program headers");
    return true;
}

/* The loader needs no section headers, so a file may lack them. */
static void read_sections(struct elf_file *file, Elf *elf, const GElf_Ehdr *header)
{
    size_t names_index;
    GElf_Shdr names, section;
    if (header->e_shoff % sizeof(uint64_t) || elf_getshdrstrndx(elf, &names_index) != 0 ||
        !gelf_getshdr(elf_getscn(elf, names_index), &names))
        return;
    static const char wanted[] = ".nv_fatbin";
    struct bytes table = bytes_part(file->content, names.sh_offset, names.sh_size);
    for (Elf_Scn *next = NULL; (next = elf_nextscn(elf, next)) && gelf_getshdr(next, &section);) {
        char name[sizeof wanted];
        if (section.sh_type == SHT_DYNSYM)
            file->symbol_count = section.sh_size / sizeof(Elf64_Sym);
        else if (section.sh_type == SHT_PROGBITS &&
                 bytes_read(table, section.sh_name, name, sizeof name) &&
                 memcmp(name, wanted, sizeof name) == 0)
            file->fatbin = bytes_part(file->content, section.sh_offset, section.sh_size);
    }
}

static bool read_headers(struct reader *reader, Elf *elf)
{
    struct elf_file *file = reader->file;
    GElf_Ehdr header;
    if (!elf || !gelf_getehdr(elf, &header))
        return reject(file, ELF_DAMAGED, "has a damaged ELF header");
    if (header.e_machine != OWN_MACHINE)
        return reject(file, ELF_FOREIGN, for_another_processor);
    file->is_program = header.e_type == ET_EXEC;
    read_sections(file, elf, &header);
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return reject(file, ELF_OTHER, "is neither a program nor a shared library");
    return read_segments(reader, elf, &header);
}

void elf_parse(struct arena *arena, struct bytes content, struct elf_file *file)
{
    *file = (struct elf_file){.content = content};
    if (content.size < SELFMAG || memcmp(content.start, ELFMAG, SELFMAG) != 0) {
        reject(file, ELF_NOT_ELF, content.size ? "is not an ELF file" : "is empty");
    } else if (content.size < sizeof(Elf64_Ehdr)) {
        reject(file, ELF_DAMAGED, "is cut short");
    } else if (content.start[EI_CLASS] == ELFCLASS32 || content.start[EI_DATA] == ELFDATA2MSB) {
        reject(file, ELF_FOREIGN, for_another_processor);
    } else {
        struct reader reader = {.arena = arena, .file = file};
        elf_version(EV_CURRENT);
        Elf *elf = elf_memory((char *)content.start, content.size);
        if (read_headers(&reader, elf) && reader.dynamic.size)
            read_dynamic(&reader);
        elf_end(elf);
    }
}
