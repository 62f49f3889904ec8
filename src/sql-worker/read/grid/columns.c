/* The columns of all the files, matched by name without regard to case. */
#include "sql-worker/read/grid/table.h"

typedef struct {
    SmewGridTable *table;
    GHashTable *by_name; /* in lower case → SmewGridColumn */
} Matcher;

void smew_grid_column_free(gpointer data)
{
    SmewGridColumn *column = data;
    g_free(column->name);
    g_free(column->sources);
    g_free(column);
}

const SmewTally *smew_grid_table_tally(const SmewGridTable *table, const SmewGridColumn *column,
                                       guint section)
{
    const SmewSection *own = table->sections->pdata[section];
    gssize index = column->sources[section].column;
    return index < 0 ? NULL : &g_array_index(own->census.tallies, SmewTally, index);
}

static SmewGridColumn *find_column(const Matcher *matcher, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_hash_table_lookup(matcher->by_name, lower);
}

static SmewGridColumn *add_column(Matcher *matcher, const char *name, gboolean added)
{
    SmewGridTable *table = matcher->table;
    SmewGridColumn *column = g_new0(SmewGridColumn, 1);
    column->name = g_strdup(name);
    column->key = smew_keys_type(&table->keys, name);
    column->tally.wanted = column->key ? column->key->sense : SMEW_SENSE_BLANK;
    column->added = added;
    column->sources = g_new(SmewColumnSource, table->sections->len);
    for (guint i = 0; i < table->sections->len; i++)
        column->sources[i] =
            (SmewColumnSource){.column = -1, .mark = SMEW_WAY_POINT, .order = SMEW_WAY_YMD};
    g_ptr_array_add(table->columns, column);
    g_hash_table_insert(matcher->by_name, g_ascii_strdown(name, -1), column);
    return column;
}

static void match_section(Matcher *matcher, guint index)
{
    const SmewSection *section = matcher->table->sections->pdata[index];
    const GArray *tallies = section->census.tallies;
    g_autoptr(GHashTable) taken = smew_names_new();
    for (guint i = 0; i < section->fields->len; i++)
        if (smew_section_field(section, i)->name != NULL)
            g_free(smew_names_take(taken, smew_section_field(section, i)->name));
    for (guint i = 0; i < tallies->len; i++) {
        const SmewTally *tally = &g_array_index(tallies, SmewTally, i);
        gboolean named = smew_section_field(section, i)->name != NULL;
        if (!named && smew_tally_filled(tally) == 0)
            continue;
        g_autofree char *own = smew_section_name(section, i);
        g_autofree char *name = named ? g_steal_pointer(&own) : smew_names_take(taken, own);
        SmewGridColumn *column = find_column(matcher, name);
        column = column ? column : add_column(matcher, name, FALSE);
        column->sources[index].column = i;
        column->sources[index].unwraps = section->blocks->is_text;
        smew_tally_merge(&column->tally, tally);
    }
}

static void set_constant(SmewGridTable *table, SmewGridColumn *column, guint section,
                         const char *text)
{
    SmewColumnSource *source = &column->sources[section];
    if (text == NULL || source->column >= 0)
        return;
    text = g_string_chunk_insert_const(table->constants, text);
    source->constant = (SmewCell){.kind = SMEW_CELL_TEXT, .length = strlen(text), .text = text};
    smew_tally_add(&column->tally, &source->constant, 1);
}

static void add_partitions(Matcher *matcher, guint index)
{
    const SmewSection *section = matcher->table->sections->pdata[index];
    json_object *partition = section->file->partition;
    if (!json_object_is_type(partition, json_type_object))
        return;
    json_object_object_foreach (partition, name, value) {
        SmewGridColumn *column = find_column(matcher, name);
        set_constant(matcher->table, column ? column : add_column(matcher, name, TRUE), index,
                     json_object_get_string(value));
    }
}

static void add_source_file(Matcher *matcher)
{
    g_autofree char *name = g_strdup("source_file");
    for (int suffix = 2; find_column(matcher, name) != NULL; suffix++) {
        g_free(name);
        name = g_strdup_printf("source_file_%d", suffix);
    }
    SmewGridColumn *column = add_column(matcher, name, TRUE);
    for (guint i = 0; i < matcher->table->sections->len; i++)
        set_constant(matcher->table, column, i,
                     ((SmewSection *)matcher->table->sections->pdata[i])->file->label);
}

static void note_mismatches(const Matcher *matcher)
{
    const SmewGridTable *table = matcher->table;
    SmewRemarks *remarks = smew_remarks_new(table);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < table->columns->len; i++) {
        const SmewGridColumn *column = table->columns->pdata[i];
        g_ptr_array_add(names, column->name);
        for (guint j = 0; j < table->sections->len && !column->added; j++)
            if (column->sources[j].column < 0 &&
                ((SmewSection *)table->sections->pdata[j])->census.records > 0)
                smew_remarks_add(remarks, "columns_differ",
                                 "some of its files lack %s, so their rows have NULL there.",
                                 column->name);
    }
    smew_remarks_end(remarks);
    smew_keys_note_unused(&table->keys, names, table->load->name, table->notes);
}

gboolean smew_grid_table_match_columns(SmewGridTable *table, GError **error)
{
    g_autoptr(GHashTable) by_name = smew_names_new();
    Matcher matcher = {table, by_name};
    for (guint i = 0; i < table->sections->len && table->columns->len <= SMEW_TABLE_MAX_COLUMNS;
         i++) {
        match_section(&matcher, i);
        table->row_count += ((SmewSection *)table->sections->pdata[i])->census.records;
    }
    if (table->columns->len == 0)
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                         "It is empty: it has no header and no rows%s.",
                         table->keys.has_range ? " in that range" : "");
    if (table->columns->len > SMEW_TABLE_MAX_COLUMNS)
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                         "It has more than %d columns, which is the limit. Choose some with the "
                         "reading key `range`.",
                         SMEW_TABLE_MAX_COLUMNS);
    if (table->load->input->merged) {
        for (guint i = 0; i < table->sections->len; i++)
            add_partitions(&matcher, i);
        add_source_file(&matcher);
    }
    note_mismatches(&matcher);
    return TRUE;
}
