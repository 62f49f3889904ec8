#include "sql-worker/read/overlap.h"

#include "base/notes.h"

enum { SAMPLED_ROWS = 200000 };

/* Rows are sampled by their hash, so that equal rows are sampled together. Rows of few possible
 * values recur by chance; that shows as repeats within a file, and raises the bar. */
static const char query[] =
    "WITH sample AS (SELECT h, file, count(*) AS n"
    "                FROM (SELECT hash(%s), %s::VARCHAR FROM %s) AS hashed(h, file)"
    "                WHERE h %% %" G_GINT64_FORMAT " = 0 GROUP BY ALL),"
    "     owned AS (SELECT *, min(file) OVER (PARTITION BY h) AS owner FROM sample)"
    "SELECT file, mode(owner) FILTER (owner <> file), (100 * avg((owner <> file)::INT))::INT AS "
    "share "
    "FROM owned GROUP BY file "
    "HAVING share >= 90 OR share >= 5 + 300 * (1 - count(*) / sum(n)) "
    "ORDER BY share DESC, file";

gboolean smew_overlap_note(SmewLoad *load, const char *columns, const char *source_file,
                           gint64 row_count, GError **error)
{
    g_autoptr(json_object) files = smew_db_select(load->db, error, query, columns, source_file,
                                                  load->target, row_count / SAMPLED_ROWS + 1);
    json_object *worst = smew_json_at(files, 0);
    if (worst == NULL)
        return files != NULL;
    size_t others = smew_json_length(files) - 1;
    g_autofree char *more =
        others ? g_strdup_printf(", and %zu more of its files repeat rows too", others)
               : g_strdup("");
    int share = json_object_get_int(smew_json_at(worst, 2));
    smew_notes_add(
        smew_notes_of(load->facts), "files_overlap",
        "%s: its files overlap. %d%% of the rows of %s repeat rows of %s%s, so counts and "
        "sums may include duplicates. To count each once, use SELECT DISTINCT * EXCLUDE "
        "(source_file).%s",
        load->name, share, smew_json_text_at(worst, 0), smew_json_text_at(worst, 1), more,
        share > 50 ? " Only if each file is a dated full export, query the latest instead." : "");
    return TRUE;
}
