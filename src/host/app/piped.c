#include "host/app/piped.h"

#include "base/text.h"
#include "os/files.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16, HEAD_BYTES = 4096 };

static gboolean has_at(const char *head, size_t offset, const char *mark)
{
    return memcmp(head + offset, mark, strlen(mark)) == 0;
}

/* "[id],[name]" is a header, and "[{" or "[[" the start of JSON. */
static const char *text_extension(const char *head)
{
    const char *first = head + smew_text_mark(head);
    first += strspn(first, " \t\r\n");
    const char *second = *first ? first + 1 + strspn(first + 1, " \t\r\n") : first;
    if ((*first == '{' && strchr("\"}", *second)) ||
        (*first == '[' && strchr("{[]\"-0123456789", *second)))
        return ".json";
    return *first == '<' && (g_ascii_isalpha(*second) || *second == '!') ? ".html" : ".csv";
}

/* `head` is the first HEAD_BYTES, filled up with NULs and with one after. */
static const char *extension_of(const char *head)
{
    static const struct {
        size_t offset;
        const char *mark, *extension;
    } marks[] = {
        {0, "PAR1", ".parquet"},
        {0, "SQLite format 3", ".sqlite"},
        {8, "DUCK", ".duckdb"},
        {0, "\xD0\xCF\x11\xE0", ".xls"},
        {0, "\x1F\x8B", ".csv.gz"},
        {0, "\x28\xB5\x2F\xFD", ".csv.zst"},
        {30, "mimetypeapplication/vnd.oasis", ".ods"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (has_at(head, marks[i].offset, marks[i].mark) && !g_utf8_validate_len(head, 64, NULL))
            return marks[i].extension;
    if (!has_at(head, 0, "PK\3\4"))
        return text_extension(head);
    static const char *const book_parts[] = {"[Content_Types].xml", "_rels/", "xl/", "docProps/"};
    for (size_t i = 0; i < G_N_ELEMENTS(book_parts); i++)
        if (has_at(head, 30, book_parts[i]))
            return ".xlsx";
    return ".zip";
}

static gboolean copy_input(int to)
{
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    for (;;) {
        ssize_t length = read(STDIN_FILENO, block, BLOCK_BYTES);
        if (length == 0)
            return TRUE;
        if (length < 0 ? errno != EINTR : !smew_fd_write(to, block, (size_t)length))
            return FALSE;
    }
}

char *smew_piped_save(GError **error)
{
    if (isatty(STDIN_FILENO))
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "- as a PATH is standard input, and nothing is piped to it.");
    g_autofree char *made = g_dir_make_tmp("smew-XXXXXX", NULL);
    if (made == NULL)
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "Standard input cannot be saved in %s. Set TMPDIR.", g_get_tmp_dir());
    g_autofree char *folder = smew_files_resolve(made);
    g_autofree char *unnamed = g_build_filename(folder, "stdin", NULL);
    g_auto(SmewFd) fd = open(unnamed, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    char head[HEAD_BYTES + 1] = "";
    if (fd >= 0 && copy_input(fd) && pread(fd, head, HEAD_BYTES, 0) >= 0) {
        g_autofree char *path = g_strconcat(unnamed, extension_of(head), NULL);
        if (rename(unnamed, path) == 0)
            return g_steal_pointer(&path);
    }
    smew_fail(error, SMEW_ERROR_INPUT, "Standard input cannot be saved in %s: %s.", g_get_tmp_dir(),
              g_strerror(errno));
    smew_files_remove(folder);
    return NULL;
}

void smew_piped_remove(char *path)
{
    g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;
    if (folder != NULL)
        smew_files_remove(folder);
    g_free(path);
}
