/* stream.c: the job that gives every row, in one of the text formats. */
#include "base/notes.h"
#include "sql-worker/answer/fitted.h"
#include "sql-worker/answer/jobs.h"
#include "sql-worker/duckdb/rows.h"
#include "sql-worker/duckdb/watch.h"

enum { SEND_AT_BYTES = 1 << 16, HEAD_BYTES = 1 << 15, HEAD_DEPTH = 8 };

typedef struct {
    SmewRows *rows;
    GString *out, *value;
    GPtrArray *keys; /* for JSON: `"name":` */
    gboolean for_spreadsheet;
    SmewFitted *head; /* the first rows, which can spare the answer checks a scan */
    gboolean head_is_full;
    gint64 formulas; /* texts that got a mark, lest they run */
} Stream;

typedef struct {
    const char *name;
    void (*head)(Stream *stream);
    void (*cell)(Stream *stream, size_t column);
    const char *row_start, *between_cells, *row_end;
    const char *before_first, *between_rows, *tail;
} Format;

/* Some spreadsheets also take the full-width signs. A negative number is safe, even as text. */
static gboolean looks_like_formula(const char *text)
{
    text += strspn(text, " ");
    if (*text == '-')
        return text[1 + strspn(text + 1, "0123456789.")] != '\0';
    return *text != '\0' && !g_ascii_isalnum(*text) &&
           g_utf8_strchr("=+@\t\r\n＝＋－＠", -1, g_utf8_get_char(text)) != NULL;
}

static void append_csv(Stream *stream, SmewValueKind kind)
{
    GString *value = stream->value;
    if (stream->for_spreadsheet && kind == SMEW_VALUE_TEXT && looks_like_formula(value->str)) {
        g_string_prepend_c(value, '\'');
        stream->formulas++;
    }
    /* Quotes tell an empty text from NULL. */
    gboolean quoted = kind >= SMEW_VALUE_TEXT &&
                      (value->len == 0 || strcspn(value->str, ",;\t\"\r\n") < value->len);
    if (!quoted) {
        g_string_append_len(stream->out, value->str, value->len);
        return;
    }
    g_string_append_c(stream->out, '"');
    for (size_t i = 0; i < value->len; i++) {
        if (value->str[i] == '"')
            g_string_append_c(stream->out, '"');
        g_string_append_c(stream->out, value->str[i]);
    }
    g_string_append_c(stream->out, '"');
}

static void csv_head(Stream *stream)
{
    for (size_t i = 0; i < smew_rows_width(stream->rows); i++) {
        g_string_append(stream->out, i ? "," : "");
        g_string_assign(stream->value, smew_rows_name(stream->rows, i));
        append_csv(stream, SMEW_VALUE_TEXT);
    }
    g_string_append_c(stream->out, '\n');
}

static void csv_cell(Stream *stream, size_t column)
{
    append_csv(stream, smew_rows_text(stream->rows, column, g_string_truncate(stream->value, 0)));
}

/* An object cannot hold a name twice, so a repeat gets a number. */
static void json_head(Stream *stream)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < smew_rows_width(stream->rows); i++) {
        const char *name = smew_rows_name(stream->rows, i);
        g_string_assign(stream->value, name);
        for (int repeat = 2; g_hash_table_contains(taken, stream->value->str); repeat++)
            g_string_printf(stream->value, "%s_%d", name, repeat);
        g_hash_table_add(taken, g_strdup(stream->value->str));
        GString *key = g_string_new(NULL);
        smew_json_append_string(key, stream->value->str, stream->value->len);
        g_ptr_array_add(stream->keys, g_string_free(g_string_append_c(key, ':'), FALSE));
    }
}

static void json_array_head(Stream *stream)
{
    json_head(stream);
    g_string_append_c(stream->out, '[');
}

static void json_cell(Stream *stream, size_t column)
{
    smew_rows_json(stream->rows, column, g_string_append(stream->out, stream->keys->pdata[column]));
}

static void append_markdown(Stream *stream)
{
    const char *text = stream->value->str;
    for (size_t i = 0; i < stream->value->len; i++) {
        gboolean in_word = i > 0 && g_ascii_isalnum(text[i - 1]) && g_ascii_isalnum(text[i + 1]);
        if (text[i] == '\n')
            g_string_append(stream->out, "<br>");
        else if (g_ascii_iscntrl(text[i]))
            g_string_append_c(stream->out, ' ');
        else if (strchr("\\|`*[]<&~", text[i]) != NULL || (text[i] == '_' && !in_word))
            g_string_append_len(stream->out, (char[]){'\\', text[i]}, 2);
        else
            g_string_append_c(stream->out, text[i]);
    }
}

static void markdown_head(Stream *stream)
{
    for (size_t i = 0; i < smew_rows_width(stream->rows); i++) {
        g_string_append(stream->out, i ? " | " : "| ");
        g_string_assign(stream->value, smew_rows_name(stream->rows, i));
        append_markdown(stream);
    }
    g_string_append(stream->out, " |\n|");
    for (size_t i = 0; i < smew_rows_width(stream->rows); i++)
        g_string_append(stream->out, " --- |");
    g_string_append_c(stream->out, '\n');
}

static void markdown_cell(Stream *stream, size_t column)
{
    smew_rows_text(stream->rows, column, g_string_truncate(stream->value, 0));
    append_markdown(stream);
}

static const Format formats[] = {
    {"csv", csv_head, csv_cell, "", ",", "\n", "", "", ""},
    {"json", json_array_head, json_cell, "{", ",", "}", "\n", ",\n", "\n]\n"},
    {"jsonl", json_head, json_cell, "{", ",", "}\n", "", "", ""},
    {"markdown", markdown_head, markdown_cell, "| ", " | ", " |\n", "", "", ""},
};

/* Gives how many rows there were; -1 on failure. */
static gint64 send_rows(Stream *stream, const Format *format, GError **error)
{
    GError *failure = NULL;
    gint64 count = 0;
    format->head(stream);
    while (smew_rows_next(stream->rows, &failure)) {
        stream->head_is_full = stream->head_is_full || !smew_fitted_add(stream->head);
        g_string_append(stream->out, count++ ? format->between_rows : format->before_first);
        for (size_t column = 0; column < smew_rows_width(stream->rows); column++) {
            for (const char *c = column ? format->between_cells : format->row_start; *c; c++)
                g_string_append_c(stream->out, *c);
            format->cell(stream, column);
        }
        if (g_string_append(stream->out, format->row_end)->len >= SEND_AT_BYTES) {
            smew_job_send(stream->out->str, stream->out->len);
            g_string_truncate(stream->out, 0);
        }
    }
    if (failure != NULL) {
        g_propagate_error(error, failure);
        return -1;
    }
    g_string_append(stream->out, format->tail);
    smew_job_send(stream->out->str, stream->out->len);
    return count;
}

gboolean smew_stream_job(const SmewStreamJob *job, SmewStreamed *reply, GError **error)
{
    const Format *format = formats;
    while (!g_str_equal(job->format, format->name))
        if (++format == formats + G_N_ELEMENTS(formats))
            return smew_fail(error, SMEW_ERROR_INPUT,
                             "The format must be csv, json, jsonl or markdown.");
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(SmewWatch) watch = smew_watch_new(db);
    g_autoptr(SmewRows) rows = smew_rows_open(db, job->sql, error);
    g_autoptr(GString) out = g_string_new(NULL), value = g_string_new(NULL);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(SmewFitted) head = rows ? smew_fitted_new(rows, HEAD_BYTES) : NULL;
    Stream stream = {.rows = rows,
                     .out = out,
                     .value = value,
                     .keys = keys,
                     .for_spreadsheet = job->for_spreadsheet,
                     .head = head};
    gint64 count = rows ? send_rows(&stream, format, error) : -1;
    if (count < 0)
        return FALSE;
    reply->row_count = count;
    reply->formulas = stream.formulas;
    g_autoptr(json_object) cuts = json_object_new_array();
    g_autoptr(GString) table = smew_fitted_print(head, stream.head_is_full, count, cuts);
    reply->head = smew_json_parse(table->str, table->len, HEAD_DEPTH, NULL);
    return TRUE;
}
