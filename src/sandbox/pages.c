#include "sandbox/pages.h"

#include <glib.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

static int release_read_only(struct dl_phdr_info *library, G_GNUC_UNUSED size_t size,
                             G_GNUC_UNUSED void *data)
{
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        uintptr_t start = library->dlpi_addr + segment->p_vaddr, lead = start % getpagesize();
        if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W))
            madvise((void *)(start - lead), lead + segment->p_filesz, MADV_DONTNEED);
    }
    return 0;
}

void smew_pages_release(void)
{
    dl_iterate_phdr(release_read_only, NULL);
}
