#include "sql-worker/read/text/in_place.h"

#include "base/text.h"
#include "os/files.h"
#include "sandbox/job.h"

enum { LONGEST_ROW_BYTES = 1 << 20 };

/* It reads a DECIMAL that fits 64 bits far faster than a wider one. */
enum { QUICK_DIGITS = 18 };

enum { LEAST_BUFFER_MB = 2, MOST_BUFFER_MB = 32, BUFFER_SHARES_A_THREAD = 16 };

/* The engine guesses where a row starts when it splits a file, and quoted breaks can fool it. */
static gboolean is_regular(const SmewSection *section)
{
    const SmewBlocks *blocks = section->blocks;
    guint ends = blocks->seen.ends;
    return blocks->extent.spool == NULL && blocks->extent.end >= SMEW_LARGE_TEXT_BYTES &&
           blocks->longest_block < LONGEST_ROW_BYTES && !blocks->dialect.spaced &&
           !blocks->dialect.backslash && blocks->dialect.separator != '\n' &&
           (ends == SMEW_END_LF || ends == SMEW_END_CRLF) && section->has_header &&
           section->first_row == 2 && !section->census.irregular && !section->keys->has_range;
}

static gboolean is_plain(const SmewGridColumn *column)
{
    const SmewTally *tally = &column->tally;
    if (column->owner != NULL || tally->saw & SMEW_SAW_WRAPPED)
        return FALSE;
    if (column->type == SMEW_TYPE_TEXT)
        return TRUE;
    return (column->type != SMEW_TYPE_DECIMAL ||
            tally->whole_digits + tally->scale <= QUICK_DIGITS) &&
           column->key == NULL && !(tally->saw & SMEW_SAW_DRESSED) && tally->missing_words == 0 &&
           tally->markers == 0 && column->sources[0].mark == SMEW_WAY_POINT;
}

static char *reader_options(const SmewBlocks *blocks, const GPtrArray *types)
{
    g_autofree char *separator = smew_sql_text((char[]){blocks->dialect.separator, '\0'});
    GString *options = g_string_new(NULL);
    g_string_printf(options,
                    "auto_detect = false, hive_partitioning = false, compression = 'none', "
                    "header = true, delim = %s, quote = '\"', escape = '\"', new_line = '%s', "
                    "max_line_size = %d, columns = {",
                    separator, blocks->seen.ends & SMEW_END_LF ? "\\n" : "\\r\\n",
                    LONGEST_ROW_BYTES);
    for (guint i = 0; i < types->len; i++)
        g_string_append_printf(options, "%sf%u: '%s'", i ? ", " : "", i,
                               types->pdata[i] ? (const char *)types->pdata[i] : "VARCHAR");
    return g_string_free(g_string_append_c(options, '}'), FALSE);
}

json_object *smew_in_place_plan(const SmewGridTable *table)
{
    const SmewSection *section = table->sections->pdata[0];
    if (table->load->input->merged || table->sections->len > 1 || !is_regular(section))
        return NULL;
    g_autoptr(GString) select = g_string_new(NULL);
    g_autoptr(GPtrArray) types = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(types, (int)section->field_count);
    for (guint i = 0; i < table->columns->len; i++) {
        const SmewGridColumn *column = table->columns->pdata[i];
        gssize field = column->sources[0].column;
        if (!is_plain(column) || field >= types->len)
            return NULL;
        g_autofree char *name = smew_sql_name(column->name);
        g_autofree char *type = smew_grid_column_type(column);
        g_string_append_printf(select, "%sf%zd::%s AS %s", i ? ", " : "", field, type, name);
        types->pdata[field] =
            column->type == SMEW_TYPE_DECIMAL
                ? g_strdup_printf("DECIMAL(%d, %d)", QUICK_DIGITS, column->tally.scale)
                : g_steal_pointer(&type);
    }
    g_autofree char *options = reader_options(section->blocks, types);
    json_object *plan = json_object_new_object();
    smew_json_set_text(plan, "select", select->str);
    smew_json_set_text(plan, "options", options);
    return plan;
}

/* Each thread holds a few buffers that cannot spill, and a sort or a join needs the rest. */
static gint64 buffer_bytes(void)
{
    gint64 share = smew_granted()->memory_mb / smew_granted()->threads / BUFFER_SHARES_A_THREAD;
    return CLAMP(share, LEAST_BUFFER_MB, MOST_BUFFER_MB) * 1000000;
}

gboolean smew_in_place_create(SmewLoad *load, GError **error)
{
    json_object *plan = smew_json_get(load->facts, "plan");
    g_autofree char *path = smew_fd_path(load->input->files[0].fd), *quoted = smew_sql_text(path);
    smew_json_set_bool(load->facts, "in_place", !load->copy);
    return smew_db_run(load->db, error,
                       "CREATE %s %s AS SELECT %s FROM read_csv(%s, %s, buffer_size = %ld)",
                       load->copy ? "TABLE" : "VIEW", load->target, smew_json_text(plan, "select"),
                       quoted, smew_json_text(plan, "options"), buffer_bytes());
}
