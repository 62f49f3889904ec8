/* A build step: copies DuckDB's library with its C++ symbols marked hidden, as -fvisibility=hidden
 * would have left them. No code changes. The loader would otherwise
 * look up some 25,000 long names at each start, to find every one in the library itself.
 * Usage: engine-hide LIBRARY OUTPUT */
#include "sql-worker/duckdb/grammar.h"
#include <elf.h>

/* The C++ runtime may share other data with the library, such as the type of an exception. */
static gboolean is_its_own(const Elf64_Sym *symbol, const char *name)
{
    static const char *const called[] = {SMEW_GRAMMAR_MAKERS, NULL};
    int type = ELF64_ST_TYPE(symbol->st_info);
    return symbol->st_shndx != SHN_UNDEF && g_str_has_prefix(name, "_Z") &&
           !g_strv_contains(called, name) &&
           (type == STT_FUNC || (type == STT_OBJECT && strstr(name, "duckdb") != NULL));
}

static void hide(char *library)
{
    const Elf64_Ehdr *header = (Elf64_Ehdr *)library;
    const Elf64_Shdr *sections = (Elf64_Shdr *)(library + header->e_shoff);
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        if (section->sh_type != SHT_DYNSYM)
            continue;
        Elf64_Sym *symbols = (Elf64_Sym *)(library + section->sh_offset);
        const char *names = library + sections[section->sh_link].sh_offset;
        for (size_t i = 0; i < section->sh_size / sizeof *symbols; i++)
            if (is_its_own(&symbols[i], names + symbols[i].st_name))
                symbols[i].st_other |= STV_HIDDEN;
    }
}

int main(int argc, char **argv)
{
    g_autofree char *library = NULL;
    g_autoptr(GError) error = NULL;
    gsize size = 0;
    if (argc == 3 && g_file_get_contents(argv[1], &library, &size, &error)) {
        hide(library);
        if (g_file_set_contents_full(argv[2], library, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
                                     0644, &error))
            return 0;
    }
    g_printerr("%s\n", error ? error->message : "Usage: engine-hide LIBRARY OUTPUT");
    return 1;
}
