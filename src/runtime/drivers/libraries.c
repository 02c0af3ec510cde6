#include "runtime/drivers/libraries.h"

#if defined(__linux__) && !defined(__ANDROID__)

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers */

#if UINTPTR_MAX > UINT32_MAX
#define SYMBOL_INDEX ELF64_R_SYM
#else
#define SYMBOL_INDEX ELF32_R_SYM
#endif

enum { MAX_DEPENDENCIES = 256, MAX_PROGRAM_SEGMENTS = 2048 };

typedef struct span {
    uintptr_t start, end;
} span;

static span span_of(const struct dl_phdr_info *library, const ElfW(Phdr) * segment) {
    uintptr_t start = library->dlpi_addr + segment->p_vaddr;
    return (span){start, start + segment->p_memsz};
}

static bool holds(span range, uintptr_t address) {
    return address >= range.start && address < range.end;
}

static uintptr_t dynamic_value(const struct link_map *library, ElfW(Sword) tag) {
    for (const ElfW(Dyn) *entry = library->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* glibc turns these offsets into addresses as it loads, and musl does not. */
static const void *dynamic_address(const struct link_map *library, ElfW(Sword) tag) {
    uintptr_t value = dynamic_value(library, tag);
    return (const void *)(value && value < library->l_addr ? library->l_addr + value : value);
}

typedef struct slot {
    uintptr_t address, page_mask;
    bool in_data; /* not in code, as with text relocations */
    bool sealed;  /* made read-only after loading */
} slot;

static int locate_slot(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    slot *place = context;
    for (const ElfW(Phdr) *segment = library->dlpi_phdr; segment < library->dlpi_phdr + library->dlpi_phnum;
         segment++) {
        span range = span_of(library, segment);
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W))
            place->in_data |= holds(range, place->address);
        if (segment->p_type == PT_GNU_RELRO)
            place->sealed |= holds((span){range.start, range.end & place->page_mask}, place->address);
    }
    return place->in_data;
}

static void overwrite(uintptr_t address, void *value) {
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    slot place = {.address = address, .page_mask = ~(uintptr_t)(page_bytes - 1)};
    dl_iterate_phdr(locate_slot, &place);
    void *page = (void *)(address & place.page_mask);
    if (!place.in_data || (place.sealed && mprotect(page, page_bytes, PROT_READ | PROT_WRITE) != 0))
        return;
    __atomic_store_n((void **)address, value, __ATOMIC_RELEASE);
    if (place.sealed)
        mprotect(page, page_bytes, PROT_READ);
}

static void redirect_in(const struct link_map *library, const char *function, void *replacement) {
    const ElfW(Sym) *symbols = dynamic_address(library, DT_SYMTAB);
    const char *names = dynamic_address(library, DT_STRTAB);
    const struct {
        ElfW(Sword) table, bytes;
        bool has_addends;
    } tables[] = {{DT_JMPREL, DT_PLTRELSZ, dynamic_value(library, DT_PLTREL) == DT_RELA},
                  {DT_RELA, DT_RELASZ, true},
                  {DT_REL, DT_RELSZ, false}};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        const char *table = dynamic_address(library, tables[i].table);
        size_t bytes = table ? dynamic_value(library, tables[i].bytes) : 0;
        for (size_t at = 0; at < bytes; at += tables[i].has_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel))) {
            const ElfW(Rel) *relocation = (const void *)(table + at);
            const ElfW(Sym) *symbol = &symbols[SYMBOL_INDEX(relocation->r_info)];
            if (symbol->st_name && symbol->st_shndx == SHN_UNDEF && strcmp(names + symbol->st_name, function) == 0)
                overwrite(library->l_addr + relocation->r_offset, replacement);
        }
    }
}

/* NULL unless loaded. What a loaded library depends on stays loaded. */
static const struct link_map *dependency_named(const char *name) {
    struct link_map *library = NULL;
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (handle) {
        dlinfo(handle, RTLD_DI_LINKMAP, &library);
        dlclose(handle);
    }
    return library;
}

void cleat_redirect_import(void *library, const char *function, void *replacement) {
    const struct link_map *queue[MAX_DEPENDENCIES];
    size_t count = dlinfo(library, RTLD_DI_LINKMAP, &queue[0]) == 0;
    for (size_t next = 0; next < count; next++) {
        redirect_in(queue[next], function, replacement);
        const char *names = dynamic_address(queue[next], DT_STRTAB);
        for (const ElfW(Dyn) *entry = queue[next]->l_ld; entry->d_tag != DT_NULL; entry++) {
            const struct link_map *needed =
                entry->d_tag == DT_NEEDED ? dependency_named(names + entry->d_un.d_val) : NULL;
            for (size_t i = 0; needed && i < count; i++)
                needed = queue[i] == needed ? NULL : needed;
            if (needed && count < MAX_DEPENDENCIES)
                queue[count++] = needed;
        }
    }
}

static span program_code[MAX_PROGRAM_SEGMENTS];
static size_t program_segments;

static int add_program_code(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size, (void)context;
    for (const ElfW(Phdr) *segment = library->dlpi_phdr; segment < library->dlpi_phdr + library->dlpi_phnum; segment++)
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) && program_segments < MAX_PROGRAM_SEGMENTS)
            program_code[program_segments++] = span_of(library, segment);
    return 0;
}

static void mark_program_code(void) {
    dl_iterate_phdr(add_program_code, NULL);
}

void cleat_mark_program_code(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, mark_program_code);
}

bool cleat_is_program_code(const void *address) {
    for (size_t i = 0; i < program_segments; i++)
        if (holds(program_code[i], (uintptr_t)address))
            return true;
    return false;
}

/* NOLINTEND(performance-no-int-to-ptr) */

#else

void cleat_redirect_import(void *library, const char *function, void *replacement) {
    (void)library, (void)function, (void)replacement;
}

void cleat_mark_program_code(void) {}

bool cleat_is_program_code(const void *address) {
    (void)address;
    return true;
}

#endif
