/* The board's pins, and the page that it is saved as. */
#include "base/text.h"
#include "doors/console/console.h"
#include "doors/console/records.h"
#include "host/chart/pages.h"

SMEW_EMBEDDED(smew_console_board_html);
SMEW_EMBEDDED(smew_console_board_js);
SMEW_EMBEDDED(smew_console_css);

json_object *smew_console_pins(const SmewVisit *visit, GError **error)
{
    return smew_record_list(visit->call->state, "pin", error);
}

static json_object *new_pin(json_object *body, GError **error)
{
    if (smew_json_text(body, "sql") == NULL || smew_json_text(body, "title") == NULL)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "A new pin needs `sql` and a `title`.");
    g_autofree char *id = g_uuid_string_random();
    json_object *pin = json_object_new_object();
    smew_json_set_text(pin, "id", id);
    smew_json_set_text(pin, "sql", smew_json_text(body, "sql"));
    smew_json_set_text(pin, "scope_table", smew_json_text(body, "scope_table"));
    smew_json_set_int(pin, "place", g_get_real_time() / 1000);
    return pin;
}

json_object *smew_console_keep_pin(const SmewVisit *visit, GError **error)
{
    SmewState *state = visit->call->state;
    g_autoptr(json_object) pin =
        visit->id ? smew_record_get(state, "pin", visit->id, error) : new_pin(visit->body, error);
    if (pin == NULL)
        return NULL;
    if (smew_json_text(visit->body, "title") != NULL)
        smew_record_set_title(pin, smew_json_text(visit->body, "title"));
    gint64 place = smew_json_int(visit->body, "place", smew_json_int(pin, "place", 0));
    smew_json_set_int(pin, "place", place);
    return smew_record_put(state, "pin", smew_json_text(pin, "id"), pin, error);
}

json_object *smew_console_remove_pin(const SmewVisit *visit, GError **error)
{
    g_autoptr(json_object) pin = smew_record_get(visit->call->state, "pin", visit->id, error);
    if (pin == NULL || !smew_state_remove(visit->call->state, "pin", visit->id, error))
        return NULL;
    return g_steal_pointer(&pin);
}

/* The page puts these together with the rows that it shows, so that nothing is run twice. */
json_object *smew_console_board_page(const SmewVisit *visit G_GNUC_UNUSED,
                                     GError **error G_GNUC_UNUSED)
{
    g_autofree char *nonce = g_uuid_string_random();
    g_autofree char *frame = smew_chart_frame(nonce);
    json_object *pieces = json_object_new_object();
    smew_json_set_text(pieces, "page", smew_console_board_html);
    smew_json_set_text(pieces, "script", smew_console_board_js);
    smew_json_set_text(pieces, "style", smew_console_css);
    smew_json_set_text(pieces, "nonce", nonce);
    smew_json_set_text(pieces, "frame", frame);
    return pieces;
}
