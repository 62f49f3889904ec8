/* The file's first lines are read alone, and then with the new ones after them. If the first lines
 * decide every type and guess as the whole did, and the new ones change none, then the lines
 * between them need not be read again. */
#include "sql-worker/read/text/grown.h"

#include "base/notes.h"
#include "os/files.h"
#include "sandbox/job.h"
#include "sql-worker/read/text/decode.h"
#include <unistd.h>

enum { HEAD_BYTES = 128 << 10, MAX_TAIL_BYTES = 16 << 20 };

static gboolean ends_line(const SmewExtent *text)
{
    char last = 0;
    return text->end > 0 && smew_extent_read(text, text->end - 1, &last, 1, NULL) && last == '\n';
}

void smew_grown_mark(SmewLoad *load, const SmewExtent *text)
{
    const SmewInput *input = load->input;
    if (input->file_count == 1 && !input->merged && input->part == NULL &&
        smew_json_get(input->options, "range") == NULL && text->spool == NULL && ends_line(text))
        smew_json_set_int(load->facts, "whole_bytes", text->end);
    else
        json_object_object_del(load->facts, "whole_bytes");
}

static gboolean append(int fd, const SmewExtent *text)
{
    size_t length = text->end - text->start;
    g_autofree char *bytes = g_malloc(length + 1);
    return smew_extent_read(text, text->start, bytes, length, NULL) &&
           smew_fd_write(fd, bytes, length);
}

/* Loads the excerpt into `table`. Gives its facts with its columns, or NULL. */
static json_object *read_excerpt(const SmewLoad *load, int fd, const char *path, const char *table)
{
    SmewInputFile file = load->input->files[0];
    file.fd = fd;
    file.path = path;
    file.size = 0;
    SmewInput input = *load->input;
    input.files = &file;
    g_autoptr(json_object) facts = json_object_new_object();
    smew_notes_of(facts);
    SmewLoad excerpt = {&input, load->db, load->name, table, TRUE, facts};
    gboolean loaded = smew_db_run(load->db, NULL, "DROP TABLE IF EXISTS %s", table) &&
                      smew_reader_for(input.kind, NULL)->load(&excerpt, NULL) &&
                      smew_json_set(facts, "columns", smew_db_columns(load->db, table, NULL));
    return loaded ? g_steal_pointer(&facts) : NULL;
}

static gboolean has_code(json_object *facts, const char *code)
{
    SMEW_JSON_EACH (note, smew_json_get(facts, "notes"))
        if (smew_json_is(note, "code", code))
            return TRUE;
    return FALSE;
}

static gboolean has_codes_of(json_object *facts, json_object *other)
{
    static const char *const anywhere[] = {"missing_values", "blank_rows", NULL};
    SMEW_JSON_EACH (note, smew_json_get(other, "notes")) {
        const char *code = smew_json_text(note, "code");
        if (!g_strv_contains(anywhere, code) && !has_code(facts, code))
            return FALSE;
    }
    return TRUE;
}

static gboolean agree(json_object *facts, json_object *other, const char *key)
{
    return json_object_equal(smew_json_get(facts, key), smew_json_get(other, key));
}

gboolean smew_grown_extend(SmewLoad *load, const char *earlier, json_object *earlier_facts,
                           GError **error)
{
    SmewDecoder now = smew_decoder_of(load->input->files, NULL, NULL);
    SmewExtent head = now.text, tail = now.text;
    tail.start = smew_json_int(earlier_facts, "whole_bytes", 0);
    if (tail.start < 4 * (gint64)HEAD_BYTES || tail.end < tail.start ||
        tail.end - tail.start > MIN(tail.start, MAX_TAIL_BYTES))
        return FALSE;
    head.end = HEAD_BYTES;
    smew_extent_cut_to_lines(&head);
    /* A last line with no end is left out only if its writer has gone on since. */
    if (now.is_growing) {
        tail.start--;
        smew_extent_cut_to_lines(&tail);
        tail.start++;
    }
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, load->target, -1);
    g_autofree char *table = g_strdup_printf("memory.main.\"smew grown %s\"", digest);
    g_autofree char *path = g_build_filename(smew_granted()->scratch_dir, "excerpt-XXXXXX", NULL);
    g_auto(SmewFd) fd = g_mkstemp(path);
    g_autoptr(json_object) first = fd >= 0 && ends_line(&head) && append(fd, &head)
                                       ? read_excerpt(load, fd, path, table)
                                       : NULL;
    g_autoptr(json_object) both =
        first && append(fd, &tail) ? read_excerpt(load, fd, path, table) : NULL;
    unlink(path);
    g_autoptr(json_object) columns = both ? smew_db_columns(load->db, earlier, NULL) : NULL;
    if (columns == NULL || !json_object_equal(columns, smew_json_get(both, "columns")) ||
        !agree(first, both, "columns") || !agree(first, both, "notes") ||
        !agree(both, earlier_facts, "description") || !has_codes_of(both, earlier_facts) ||
        !has_codes_of(earlier_facts, both)) {
        smew_db_run(load->db, NULL, "DROP TABLE IF EXISTS %s", table);
        return FALSE;
    }
    gint64 known = smew_json_int(first, "row_count", 0);
    if (!smew_db_run(load->db, error,
                     "CREATE OR REPLACE TABLE %s AS FROM %s OFFSET %" G_GINT64_FORMAT "; "
                     "CREATE %s %s AS FROM %s UNION ALL FROM %s",
                     table, table, known, load->copy ? "TABLE" : "VIEW", load->target, earlier,
                     table))
        return FALSE;
    json_object_object_foreach (earlier_facts, key, value)
        smew_json_set(load->facts, key, smew_json_copy(value));
    smew_json_set_int(load->facts, "row_count",
                      smew_json_int(earlier_facts, "row_count", 0) +
                          smew_json_int(both, "row_count", 0) - known);
    smew_grown_mark(load, &tail);
    return TRUE;
}
