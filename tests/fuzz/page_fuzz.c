/* A dashboard's request gives messages and widgets for the model, in UTF-8, or is refused. */
/* Links: smew_host */
#include "base/json.h"
#include "host/ask/figures.h"
#include "host/ask/page/history.h"
#include "host/ask/page/widgets.h"
#include <stdint.h>

enum { MAX_DEPTH = 64, SECTION_BYTES = 600 };

static void read_request(json_object *request, gboolean is_blind)
{
    g_auto(SmewHistory) history = {.is_blind = is_blind};
    if (!smew_history_read(&history, smew_json_get(request, "messages"), NULL))
        return;
    SmewWidgets widgets = smew_widgets_of(request);
    g_autoptr(json_object) by_uuid = widgets.by_uuid, wanted = json_object_new_array();
    g_autofree char *section = smew_widgets_section(&widgets, is_blind, SECTION_BYTES);
    const char *shown = smew_json_print(history.messages);
    g_assert(g_utf8_validate(section, -1, NULL) && g_utf8_validate(shown, -1, NULL));

    /* These two members stand for what the model then calls and says. */
    if (smew_widgets_take(&widgets, smew_json_get(request, "call"), wanted, NULL))
        json_object_put(smew_widgets_call(&widgets, wanted, smew_history_state(&history, 0)));
    g_autoptr(json_object) notes = json_object_new_array();
    if (smew_json_text(request, "words") != NULL)
        smew_figures_check(smew_json_text(request, "words"), shown, notes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(json_object) request =
        smew_json_parse((const char *)data, (gssize)size, MAX_DEPTH, NULL);
    read_request(request, FALSE);
    read_request(request, TRUE);
    return 0;
}
