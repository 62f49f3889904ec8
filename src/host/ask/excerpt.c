#include "host/ask/excerpt.h"
#include "base/text.h"

enum {
    MAX_ROWS = 30,
    MAX_CHARACTERS = 4000,
    NOTES_BYTES = 1500,
    FILTER_BYTES = 600,
    COLUMNS_BYTES = 1200,
    CELL_BYTES = 400,
    CLOSING_CHARACTERS = 300,
};

static void add_line(GString *out, const char *label, const char *text, size_t max_bytes)
{
    g_autofree char *shown = smew_text_shorten(text, max_bytes);
    g_string_append_printf(out, "%s%s\n", label, shown);
}

static char *coded(json_object *item)
{
    const char *code = smew_json_text(item, "code"), *message = smew_json_text(item, "message");
    return g_strdup_printf("%s: %s", code ? code : "note", message ? message : "");
}

/* Each note gets its share of the room, so that a long one hides no other. */
static void add_notes(GString *out, json_object *notes)
{
    size_t count = smew_json_length(notes), shown = MIN(count, 12), room = NOTES_BYTES;
    for (size_t i = 0; i < shown; i++) {
        g_autofree char *note = coded(smew_json_at(notes, i));
        size_t before = out->len;
        add_line(out, "Note ", note, room / (shown - i) - strlen("Note \n"));
        room -= out->len - before;
    }
    if (count > shown)
        g_string_append_printf(out, "(%zu more notes.)\n", count - shown);
}

static void add_columns(GString *out, json_object *schema)
{
    g_autoptr(json_object) names = json_object_new_array();
    SMEW_JSON_EACH (column, schema)
        smew_json_push_text(names, smew_json_text(column, "name"));
    add_line(out, "Columns: ", smew_json_print(names), COLUMNS_BYTES);
}

/* One row as JSON. `cut` is set if a long text or list had to be shortened. */
static char *row_text(json_object *row, gboolean *cut)
{
    g_autoptr(json_object) cells = json_object_new_array();
    SMEW_JSON_EACH (cell, row) {
        const char *text = cell ? json_object_get_string(cell) : "";
        g_autofree char *shown = smew_text_shorten(text, CELL_BYTES);
        gboolean is_whole = g_str_equal(shown, text);
        *cut |= !is_whole;
        smew_json_push(cells, is_whole ? json_object_get(cell) : json_object_new_string(shown));
    }
    return g_strdup(smew_json_print(cells));
}

static size_t add_rows(GString *out, json_object *rows, gboolean *cut)
{
    glong room = MAX_CHARACTERS - CLOSING_CHARACTERS - g_utf8_strlen(out->str, -1);
    size_t count = 0;
    for (; count < MIN(smew_json_length(rows), MAX_ROWS); count++) {
        gboolean is_cut = FALSE;
        g_autofree char *text = row_text(smew_json_at(rows, count), &is_cut);
        room -= g_utf8_strlen(text, -1) + 1;
        if (room < 0)
            break;
        g_string_append_printf(out, "%s\n", text);
        *cut |= is_cut;
    }
    return count;
}

static void add_closing(GString *out, json_object *table, size_t shown, gboolean cut)
{
    size_t count = smew_json_length(smew_json_get(table, "rows"));
    gint64 total = smew_json_int(table, "total_rows_available", -1);
    g_string_append_printf(out, "%zu row%s, already in front of the reader.", count,
                           count == 1 ? "" : "s");
    if (smew_json_bool(table, "truncated") && total >= 0)
        g_string_append_printf(out, " Truncated: the whole result has %ld.", total);
    else if (smew_json_bool(table, "truncated"))
        g_string_append(out, " Truncated: the whole result has more.");
    if (shown == 0 && count > 0)
        g_string_append(out, " A row is too wide to show you: select fewer columns.");
    else if (shown < count)
        g_string_append_printf(out, " You see only the first %zu; compute any total in SQL.",
                               shown);
    if (cut || smew_json_bool(table, "cell_truncated"))
        g_string_append(out, " Values that end in … are cut.");
}

char *smew_excerpt(json_object *answer)
{
    GString *out = g_string_new(NULL);
    json_object *failure = smew_json_get(answer, "error");
    if (failure != NULL) {
        g_autofree char *text = coded(failure);
        add_line(out, "Error ", text, MAX_CHARACTERS - CLOSING_CHARACTERS);
        return g_string_free(out, FALSE);
    }
    const char *filter = smew_json_text(answer, "filter");
    json_object *table = smew_json_get(answer, "result");
    add_notes(out, smew_json_get(answer, "notes"));
    add_line(out, "Filter: ", filter ? filter : "none", FILTER_BYTES);
    add_columns(out, smew_json_get(table, "schema"));
    gboolean cut = FALSE;
    size_t shown = add_rows(out, smew_json_get(table, "rows"), &cut);
    add_closing(out, table, shown, cut);
    return g_string_free(out, FALSE);
}

static const char *const blind_notes[][2] = {
    {"join_fanout", "A join repeats rows that are then added up. Aggregate the many side first."},
    {"join_dropped_rows", "A join leaves out rows that have no match."},
    {"no_match", "A value in a filter matches no row. It may be spelt otherwise."},
    {"value_variants", "A value has several spellings, such as in letter case or spaces."},
    {"not_in_null", "NOT IN meets a NULL, and so keeps no row. Use NOT EXISTS."},
    {"day_cut_off", "A range ends at the start of its last day, and leaves the rest of it out."},
    {"text_order", "Text is sorted or compared as if it were numbers or dates."},
    {"wrong_join_key", "Two different keys are matched, or a column with itself."},
    {"join_key_variants", "Matched text differs in case or space. Match lower(trim()) of both."},
    {"join_repeated_rows", "A join repeats the rows of a list. Test that table with EXISTS."},
    {"has_none", "<> on child rows keeps parents that also have such a child. Use NOT EXISTS."},
    {"quoted_name", "A column's name in single quotes is a text. Use double quotes."},
    {"outer_column", "A subquery takes a column from the query around it."},
    {"null_excluded", "<>, NOT IN or NOT LIKE also rejects the rows whose value is NULL."},
    {"null_in_sum", "A sum loses rows in which one term is NULL. Use coalesce() on each."},
    {"mixed_currencies", "A total takes in several currencies. Group by the currency."},
    {"total_and_parts", "A sum takes a total column and its parts."},
    {"union_overlap", "A total takes one row from two sides of UNION ALL."},
    {"percent_twice", "A percentage that is already a fraction is divided by 100 again."},
    {"rounded_decimal",
     "A median, CASE or UNION lost decimals. Cast its DECIMAL values to DOUBLE."},
    {"partial_period", "The last period is not whole."},
    {"period_gap", "lag or lead reaches over a missing period."},
    {"limit_tie", "A LIMIT cuts through rows with equal keys."},
    {"empty_answer", "A condition or join leaves no row."},
    {"filter_not_applied", "The reader's filter does not narrow these rows: read scope."},
    {"result_cut", "The page's result may have been cut."},
    {"table_cut", "The table holds only the first rows of its widget."},
};

static const char *const blind_errors[][2] = {
    {"query/timeout", "It took too long."},
    {"query/memory", "It needed too much memory."},
    {"source/unreadable", "A table that it names cannot be read."},
};

static void add_blind_notes(GString *out, json_object *notes)
{
    size_t others = 0;
    SMEW_JSON_EACH (note, notes) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(blind_notes) && !smew_json_is(note, "code", blind_notes[i][0]))
            i++;
        if (i == G_N_ELEMENTS(blind_notes))
            others += !smew_json_is(note, "level", "info");
        else if (strstr(out->str, blind_notes[i][1]) == NULL)
            g_string_append_printf(out, "Note %s: %s\n", blind_notes[i][0], blind_notes[i][1]);
    }
    if (others > 0)
        g_string_append(out, "The reader was shown a warning that is withheld from you.\n");
}

char *smew_excerpt_blind(json_object *answer)
{
    json_object *failure = smew_json_get(answer, "error");
    for (size_t i = 0; i < G_N_ELEMENTS(blind_errors); i++)
        if (smew_json_is(failure, "code", blind_errors[i][0]))
            return g_strdup_printf("Error %s: %s", blind_errors[i][0], blind_errors[i][1]);
    if (failure != NULL)
        return g_strdup("Error query/failed: The reason is withheld, as it may quote a value. If a "
                        "value does not convert, use TRY_CAST.");
    GString *out = g_string_new(NULL);
    add_blind_notes(out, smew_json_get(answer, "notes"));
    json_object *table = smew_json_get(answer, "result");
    g_string_append(
        out, smew_json_length(smew_json_get(table, "rows")) > 0
                 ? "It gave rows, already in front of the reader. They are withheld from you."
                 : "It gave no rows.");
    return g_string_free(out, FALSE);
}
