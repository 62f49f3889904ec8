#include "host/report/report.h"

#include "base/text.h"
#include "host/chart/chart.h"
#include "host/report/maker.h"
#include "host/report/spec.h"
#include "host/report/units.h"
#include <sys/stat.h>

enum { TABLE_ROWS = 1000, MAX_TILES = 8, PHONE_WIDTH = 358, PHONE_BYTES = 300 << 10 };
enum { PNG_SCALE = 2, SPEC_DEPTH = 200, PARAMS_LISTED = 10 };

typedef struct {
    SmewCall *call;
    const SmewReportOrder *order;
    SmewMaker *maker;
    SmewTables *tables; /* with a view for each block so far, which no other call sees */
    GTimeZone *zone;
    json_object *sources, *reply;
} Run;

int smew_report_format_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    for (int format = 0; dot != NULL && smew_report_formats[format] != NULL; format++)
        if (g_ascii_strcasecmp(dot + 1, smew_report_formats[format]) == 0)
            return format;
    return -1;
}

static char *spell_time(const Run *run, gint64 seconds)
{
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(seconds);
    g_autoptr(GDateTime) local = utc ? g_date_time_to_timezone(utc, run->zone) : NULL;
    return local ? g_date_time_format(local, "%Y-%m-%d %H:%M %Z") : g_strdup("");
}

/* By their paths under the connected folder: a report is for sending. */
static void add_sources(const Run *run, const SmewQuery *query)
{
    const GPtrArray *tables = smew_session_tables(query->session);
    for (guint i = 0; i < tables->len; i++) {
        const SmewTable *table = tables->pdata[i];
        const GPtrArray *files = table->files;
        g_autofree char *now =
            table->entry ? spell_time(run, g_get_real_time() / G_USEC_PER_SEC) : NULL;
        if (now != NULL)
            smew_json_set_text(run->sources, table->title, now);
        for (guint j = 0; j < files->len; j++) {
            const SmewTableFile *file = files->pdata[j];
            struct stat status;
            g_autofree char *label = g_utf8_make_valid(file->label, -1);
            g_autofree char *changed =
                stat(file->path, &status) == 0 ? spell_time(run, status.st_mtime) : NULL;
            smew_json_set_text(run->sources, label, changed);
        }
    }
}

static char *draw(const Run *run, const char *code, int width, json_object *notes, GError **error)
{
    g_autoptr(json_object) drawn =
        smew_chart_draw_at(&run->call->access, code, FALSE, width, error);
    if (notes != NULL)
        smew_notes_merge(notes, smew_json_get(drawn, "notes"));
    return g_strdup(smew_json_text(drawn, "svg"));
}

static gboolean add_to_sheet(const Run *run, SmewFigure *figure, json_object *spec, const char *svg,
                             GError **error)
{
    figure->sheet.plot = smew_spec_plot(spec, figure->table);
    if (figure->sheet.plot.kind != SMEW_PLOT_NONE)
        return TRUE;
    g_autoptr(GBytes) png = smew_chart_png(&run->call->access, svg, PNG_SCALE, error);
    return png != NULL &&
           (figure->sheet.picture = smew_maker_keep_bytes(run->maker, png, error)) != NULL;
}

/* It is drawn for every format, so that a faulty spec fails in all. */
static gboolean add_chart(const Run *run, const SmewBlock *block, SmewFigure *figure,
                          GError **error)
{
    if (smew_json_bool(figure->table, "truncated"))
        return smew_fail(error, SMEW_ERROR_CHART,
                         "The query gives more than %" G_GINT64_FORMAT " rows (chart_row_cap), and "
                         "a chart of some of them would mislead. Aggregate them with GROUP BY.",
                         run->call->access.settings->chart_row_cap);
    g_autoptr(json_object) bound =
        smew_chart_bind(&run->call->access, figure->table, block->spec, NULL, error);
    g_autoptr(json_object) spec =
        bound ? smew_json_parse(smew_json_text(bound, "code"), -1, SPEC_DEPTH, error) : NULL;
    if (spec == NULL)
        return FALSE;
    smew_notes_merge(figure->notes, smew_json_get(bound, "notes"));
    SMEW_JSON_EACH (note, smew_json_get(bound, "notes"))
        if (smew_json_is(note, "code", "chart_table"))
            return TRUE; /* a real table is better than a picture of one */
    smew_spec_add_formats(spec, figure->sheet.formats);
    g_autofree char *code = g_strdup(smew_json_print(spec));
    g_autofree char *svg = draw(run, code, 0, figure->notes, error);
    if (svg == NULL)
        return FALSE;
    if (run->order->format == SMEW_REPORT_XLSX)
        return add_to_sheet(run, figure, spec, svg, error);
    if (run->order->format == SMEW_REPORT_MARKDOWN) {
        figure->chart_file = g_strdup_printf("%s-%s.svg", run->order->stem, block->name);
        smew_json_set_text(smew_json_get(run->reply, "charts"), figure->chart_file, svg);
        return TRUE;
    }
    if (strlen(svg) <= PHONE_BYTES)
        figure->narrow_svg = draw(run, code, PHONE_WIDTH, NULL, NULL);
    figure->svg = g_steal_pointer(&svg);
    return TRUE;
}

/* With no rows there is nothing to draw, and one row is best shown as its figures. */
static gboolean wants_picture(const SmewBlock *block, json_object *table)
{
    size_t rows = smew_json_length(smew_json_get(table, "rows"));
    gboolean is_tiles = rows == 1 && smew_json_length(smew_json_get(table, "schema")) <= MAX_TILES;
    return block->shows == SMEW_SHOWS_CHART && rows > 0 && (block->spec != NULL || !is_tiles);
}

static SmewLimits limits_of(const Run *run, const SmewBlock *block)
{
    if (block->shows == SMEW_SHOWS_CHART)
        return (SmewLimits){.rows = run->call->access.settings->chart_row_cap};
    return (SmewLimits){.rows = TABLE_ROWS,
                        .counted = block->shows == SMEW_SHOWS_TABLE &&
                                   run->order->format != SMEW_REPORT_XLSX};
}

static gboolean take_answer(const Run *run, const SmewBlock *block, SmewQuery *query,
                            SmewFigure *figure, GError **error)
{
    const SmewLimits limits = limits_of(run, block);
    g_autoptr(json_object) answer = smew_query_answer(query, &limits, error);
    if (answer == NULL)
        return FALSE;
    figure->table = json_object_get(smew_json_get(answer, "result"));
    figure->notes = json_object_get(smew_notes_of(answer));
    figure->sheet.name = g_strdup(block->name);
    figure->sheet.formats = smew_units_of(query, smew_json_get(figure->table, "schema"));
    json_object_object_foreach (block->formats, column, pattern)
        smew_json_set(figure->sheet.formats, column, json_object_get(pattern));
    add_sources(run, query);
    if (run->order->format != SMEW_REPORT_XLSX || block->shows == SMEW_SHOWS_NOTHING)
        return TRUE;
    g_autoptr(json_object) kept = smew_maker_keep_rows(run->maker, query, &figure->sheet, error);
    return kept != NULL;
}

static gboolean run_block(const Run *run, const SmewBlock *block, SmewFigure *figure,
                          GError **error)
{
    if (smew_tables_peek(run->tables, NULL, NULL, block->name) != NULL)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                         "There is a table of that name already. Give the block another.");
    const SmewSessionOptions options = {
        .no_time_limit = run->call->for_person && !run->call->access.settings->timeout_is_set};
    g_autoptr(SmewQuery) query =
        smew_query_open(run->call, run->tables, block->sql, SMEW_POLICY_READ, &options, error);
    if (query == NULL || !take_answer(run, block, query, figure, error))
        return FALSE;
    smew_tables_add_view(run->tables, block->name, query->sql);
    g_clear_pointer(&query, smew_query_free);
    if (wants_picture(block, figure->table) && !add_chart(run, block, figure, error))
        return FALSE;
    smew_notes_finish(figure->notes);
    SMEW_JSON_EACH (note, figure->notes)
        if (smew_note_is_warning(note))
            smew_notes_add(smew_notes_of(run->reply), smew_json_text(note, "code"), "Block %s: %s",
                           block->name, smew_json_text(note, "message"));
    return TRUE;
}

/* A misspelt name would otherwise give the default's figures, without a word. */
static gboolean set_params(const SmewReportOrder *order, json_object *params, GError **error)
{
    if (order->params == NULL)
        return TRUE;
    json_object_object_foreach (order->params, name, value) {
        g_autofree char *escaped = g_regex_escape_string(name, -1);
        g_autofree char *use = g_strdup_printf("\\$%s\\b", escaped);
        if (!json_object_object_get_ex(params, name, NULL) &&
            !g_regex_match_simple(use, order->markdown, 0, 0)) {
            g_autoptr(GPtrArray) names = g_ptr_array_new();
            json_object_object_foreach (params, known, unused) {
                (void)unused;
                g_ptr_array_add(names, known);
            }
            g_autofree char *listed = smew_text_list(names, PARAMS_LISTED);
            return smew_fail(error, SMEW_ERROR_INPUT, "The report has no parameter %s. It has: %s.",
                             name, *listed ? listed : "none");
        }
        smew_json_set(params, name, json_object_get(value));
    }
    return TRUE;
}

static gboolean run_and_render(const Run *run, const SmewOutline *outline, GError **error)
{
    g_autoptr(GArray) figures = g_array_new(FALSE, TRUE, sizeof(SmewFigure));
    g_array_set_clear_func(figures, SmewFigure_clear);
    g_array_set_size(figures, outline->blocks->len);
    for (guint i = 0; i < figures->len; i++)
        if (g_array_index(outline->blocks, SmewBlock, i).shows == SMEW_SHOWS_CHART)
            smew_chart_warm(&run->call->access);
    for (guint i = 0; i < figures->len; i++) {
        const SmewBlock *block = &g_array_index(outline->blocks, SmewBlock, i);
        if (!run_block(run, block, &g_array_index(figures, SmewFigure, i), error)) {
            g_prefix_error(error, "Line %" G_GINT64_FORMAT ", block %s: ", block->line,
                           block->name);
            return FALSE;
        }
    }
    g_autofree char *now = spell_time(run, g_get_real_time() / G_USEC_PER_SEC);
    const SmewRenderJob job = {
        run->order->markdown, run->order->format, outline->params, figures, run->sources, now};
    g_auto(SmewMade) made = {0};
    if (!smew_maker_ask(run->maker, smew_job_render(&job, &made), run->order->sink,
                        run->order->sink_data, error))
        return FALSE;
    smew_notes_merge(smew_notes_of(run->reply), made.notes);
    return TRUE;
}

json_object *smew_report_make(SmewCall *call, const SmewReportOrder *order, GError **error)
{
    if (strlen(order->markdown) > SMEW_REPORT_MAX_BYTES)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "A report has at most 1 MiB of text.");
    g_autoptr(SmewMaker) maker = smew_maker_new(call, error);
    g_auto(SmewOutline) outline = {0};
    if (maker == NULL ||
        !smew_maker_ask(maker, smew_job_outline(&(SmewMarkdown){order->markdown}, &outline), NULL,
                        NULL, error) ||
        !set_params(order, outline.params, error))
        return NULL;
    SmewCall with_params = *call;
    with_params.params = outline.params;
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    g_autoptr(GTimeZone) named = g_time_zone_new_identifier(call->access.settings->timezone);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(json_object) sources = json_object_new_object(), reply = json_object_new_object();
    smew_json_set(reply, "charts", json_object_new_object());
    const Run run = {&with_params, order, maker, tables, named ? named : utc, sources, reply};
    return tables != NULL && run_and_render(&run, &outline, error) ? g_steal_pointer(&reply) : NULL;
}
