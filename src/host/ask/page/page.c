/* One request of a dashboard's page.
 *
 *   question -> model -> `query` runs here; a call for the page ends the request
 *   results  -> tables client_sql_… or widget_…, and the same steps go on -> … -> words */
#include "host/ask/loop.h"
#include "host/ask/page/chart.h"
#include "host/ask/page/history.h"
#include "host/ask/page/kept.h"
#include "host/ask/page/widgets.h"

typedef struct {
    SmewWidgets widgets;
    json_object *wanted; /* of the page, from all the calls of the last step */
    json_object *last;   /* the latest answer that the reader was shown, borrowed */
    SmewAskListener listener;
    gpointer data;
} Page;

static void relay(json_object *event, gpointer data)
{
    Page *page = data;
    if (smew_json_is(event, "type", "answer"))
        page->last = event;
    page->listener(event, page->data);
}

static char *leave_to_page(G_GNUC_UNUSED const char *name, json_object *arguments, gpointer data,
                           GError **error)
{
    const Page *page = data;
    smew_widgets_take(&page->widgets, arguments, page->wanted, error);
    return NULL;
}

/* A widget's own rows are on the dashboard already, so the reader only hears that they came. */
static void show_fresh(Page *page, json_object *answer, json_object *turn)
{
    json_object *table = smew_json_get(answer, "result");
    if (table == NULL || smew_json_text(answer, "sql") != NULL) {
        smew_json_set_text(answer, "type", "answer");
        relay(answer, page);
        return;
    }
    size_t count = smew_json_length(smew_json_get(table, "rows"));
    g_autofree char *message =
        g_strdup_printf("Read %zu row%s of a widget", count, count == 1 ? "" : "s");
    g_autoptr(json_object) event = json_object_new_object();
    smew_json_set_text(event, "type", "waiting");
    smew_json_set_text(event, "message", message);
    relay(event, page);
    smew_notes_merge(smew_notes_of(turn), smew_json_get(answer, "notes"));
}

static gboolean take_steps(SmewCall *call, Page *page, const SmewHistory *history,
                           json_object *turn, GError **error)
{
    const SmewSettings *settings = call->access.settings;
    g_autoptr(SmewDesk) desk =
        smew_ask_is_ready(settings, error) ? smew_desk_open(call, NULL, error) : NULL;
    if (desk == NULL)
        return FALSE;
    json_object_object_foreach (history->kept, name, answer)
        smew_kept_add(desk, name, answer);
    gboolean has_widgets = json_object_object_length(page->widgets.by_uuid) > 0;
    if (!has_widgets && !smew_desk_check(desk, error))
        return FALSE;

    g_autoptr(json_object) tools = smew_widgets_tools(&page->widgets);
    g_autofree char *section =
        smew_widgets_section(&page->widgets, desk->is_blind, settings->reply_bytes);
    const SmewOwnTools extra = {.tools = tools, .instructions = section, .take = leave_to_page};
    const SmewLoop loop = {.desk = desk,
                           .messages = history->messages,
                           .extra = has_widgets ? &extra : NULL,
                           .listener = relay,
                           .data = page};
    return smew_loop_run(&loop, turn, error);
}

json_object *smew_ask_page(SmewCall *call, json_object *request, SmewAskListener listener,
                           gpointer data, GError **error)
{
    g_auto(SmewHistory) history = {.is_blind = smew_desk_is_blind(call->access.settings)};
    if (!smew_history_read(&history, smew_json_get(request, "messages"), error))
        return NULL;
    g_autoptr(json_object) wanted = json_object_new_array();
    Page page = {smew_widgets_of(request), wanted, .listener = listener, .data = data};
    json_object *turn = smew_loop_new_turn(NULL);
    SMEW_JSON_EACH (answer, history.fresh)
        show_fresh(&page, answer, turn);

    size_t first = smew_json_length(history.messages);
    g_autoptr(GError) why = NULL;
    if (!take_steps(call, &page, &history, turn, &why))
        smew_json_set(turn, "error", smew_error_to_json(why));
    else if (smew_json_length(wanted) > 0)
        smew_json_set(
            turn, "call",
            smew_widgets_call(&page.widgets, wanted, smew_history_state(&history, first)));
    else
        smew_json_set(turn, "chart", smew_page_chart(&call->access, page.last));
    json_object_put(page.widgets.by_uuid);
    return turn;
}
