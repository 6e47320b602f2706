#include "image.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#define NOT_A_PROGRAM "is no DPU program; build one with `lapwing dpu dpu-upmem-dpurte-clang`"
#define DAMAGED "is cut short or damaged; build it again"

enum {
    MACHINE_DPU = 0xf5
};

struct file {
    const uint8_t *data;
    size_t size_bytes;
    Elf64_Ehdr header;
};

static bool holds(const struct file *file, uint64_t offset, uint64_t size_bytes)
{
    return offset <= file->size_bytes && size_bytes <= file->size_bytes - offset;
}

/* All zeroes if there is no such section, or the file does not hold it. */
static Elf64_Shdr section_at(const struct file *file, size_t index)
{
    Elf64_Shdr section = {0};
    if (index < file->header.e_shnum)
        memcpy(&section, file->data + file->header.e_shoff + index * sizeof section,
               sizeof section);
    if (section.sh_type == SHT_NOBITS || holds(file, section.sh_offset, section.sh_size))
        return section;
    return (Elf64_Shdr){0};
}

static const char *text_at(const struct file *file, size_t table_index, size_t offset)
{
    const Elf64_Shdr table = section_at(file, table_index);
    if (table.sh_type != SHT_STRTAB || offset >= table.sh_size)
        return "";
    const char *text = (const char *)file->data + table.sh_offset + offset;
    return memchr(text, '\0', table.sh_size - offset) ? text : "";
}

static Elf64_Shdr section_named(const struct file *file, const char *name)
{
    for (size_t i = 0; i < file->header.e_shnum; i++) {
        const Elf64_Shdr section = section_at(file, i);
        if (strcmp(text_at(file, file->header.e_shstrndx, section.sh_name), name) == 0)
            return section;
    }
    return (Elf64_Shdr){0};
}

static const char *read_header(struct file *file)
{
    if (file->size_bytes < sizeof file->header || memcmp(file->data, ELFMAG, SELFMAG) != 0)
        return NOT_A_PROGRAM;
    const Elf64_Ehdr *header = memcpy(&file->header, file->data, sizeof file->header);
    if (header->e_machine == MACHINE_DPU)
        return "is built for a real DPU; build it again under `lapwing dpu`";
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_type != ET_DYN)
        return NOT_A_PROGRAM;
    const bool is_whole = holds(file, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)) &&
                          holds(file, header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr));
    return is_whole ? NULL : DAMAGED;
}

static bool lies_in(struct range inner, struct range outer)
{
    const uint64_t offset = inner.address - outer.address;
    return offset < outer.size_bytes && inner.size_bytes <= outer.size_bytes - offset;
}

/* The back end writes there, so the sections must agree with what the loader maps. */
static bool is_writable(const struct file *file, struct range range)
{
    uint64_t reached = range.address;
    for (size_t i = 0; i < file->header.e_phnum; i++) {
        Elf64_Phdr part;
        memcpy(&part, file->data + file->header.e_phoff + i * sizeof part, sizeof part);
        if (part.p_type == PT_LOAD && (part.p_flags & PF_W) &&
            reached - part.p_vaddr < part.p_memsz && holds(file, part.p_offset, part.p_filesz))
            reached = part.p_vaddr + part.p_memsz;
    }
    return reached - range.address >= range.size_bytes;
}

static const char *read_memories(const struct file *file, struct image *image)
{
    const Elf64_Shdr wram = section_named(file, ".dpu.wram");
    const Elf64_Shdr values = section_named(file, ".dpu.mram");
    const Elf64_Shdr rest = section_named(file, ".dpu.mram.noinit");
    const Elf64_Shdr *first = values.sh_size ? &values : &rest;
    const Elf64_Shdr *last = rest.sh_size ? &rest : &values;
    image->wram = (struct range){wram.sh_addr, wram.sh_size};
    if (first->sh_size > 0)
        image->mram =
            (struct range){first->sh_addr, last->sh_addr + last->sh_size - first->sh_addr};
    if (values.sh_type == SHT_PROGBITS) {
        image->mram_values = file->data + values.sh_offset;
        image->mram_value_bytes = values.sh_size;
    }
    const bool is_sound = wram.sh_size > 0 && is_writable(file, image->wram) &&
                          is_writable(file, image->mram) &&
                          image->mram_value_bytes <= image->mram.size_bytes;
    return is_sound ? NULL : DAMAGED;
}

/* One in a section of the program's own naming, or thread-local. The runtime's are in the usual. */
static bool is_outsider(const struct file *file, Elf64_Sym symbol)
{
    const Elf64_Shdr section = section_at(file, symbol.st_shndx);
    const char *name = text_at(file, file->header.e_shstrndx, section.sh_name);
    static const char *const usual[] = {".bss",      ".data",     ".data.rel.ro",    ".dpu.label",
                                        ".dpu.wram", ".dpu.mram", ".dpu.mram.noinit"};
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++)
        if (strcmp(name, usual[i]) == 0)
            return false;
    return symbol.st_size > 0 && (section.sh_flags & SHF_WRITE);
}

static const char *read_variables(const struct file *file, struct image *image)
{
    const Elf64_Shdr table = section_named(file, ".symtab");
    const size_t count = table.sh_type == SHT_SYMTAB ? table.sh_size / sizeof(Elf64_Sym) : 0;
    if (count == 0)
        return "has no symbols; do not strip a DPU program";
    image->variables = calloc(count, sizeof *image->variables);
    if (!image->variables)
        return "has more symbols than there is memory for";
    for (size_t i = 0; i < count; i++) {
        Elf64_Sym symbol;
        memcpy(&symbol, file->data + table.sh_offset + i * sizeof symbol, sizeof symbol);
        const struct range range = {symbol.st_value, symbol.st_size};
        const bool is_in_mram = lies_in(range, image->mram);
        if (is_outsider(file, symbol))
            image->outsider = text_at(file, table.sh_link, symbol.st_name);
        if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT ||
            !(is_in_mram || lies_in(range, image->wram)))
            continue;
        image->variables[image->variable_count++] = (struct variable){
            text_at(file, table.sh_link, symbol.st_name),
            (uint32_t)(range.address - (is_in_mram ? image->mram : image->wram).address),
            (uint32_t)range.size_bytes, is_in_mram,
            is_in_mram || ELF64_ST_VISIBILITY(symbol.st_other) == STV_PROTECTED};
    }
    return NULL;
}

const char *lw_image_read(struct image *image, const uint8_t *data, size_t file_bytes)
{
    struct file file = {.data = data, .size_bytes = file_bytes};
    *image = (struct image){0};
    const char *objection = read_header(&file);
    if (objection)
        return objection;
    const Elf64_Shdr label = section_named(&file, ".dpu.label");
    if (label.sh_type != SHT_PROGBITS || label.sh_size < sizeof image->label)
        return NOT_A_PROGRAM;
    memcpy(&image->label, data + label.sh_offset, sizeof image->label);
    if (image->label.version != CORE_VERSION)
        return "was built with another release of Lapwing; build it again";
    objection = read_memories(&file, image);
    return objection ? objection : read_variables(&file, image);
}
