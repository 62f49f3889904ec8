#include "host/ask/search.h"
#include "base/text.h"
#include "host/ask/outline.h"
#include "host/registry/registry.h"

enum { MAX_BYTES = 4000, NOTE_BYTES = 300, MAX_NOTES = 4 };

static char *tell_hits(json_object *reply)
{
    GString *out = g_string_new(NULL);
    SMEW_JSON_EACH (note, smew_json_get(reply, "notes")) {
        g_autofree char *message = smew_text_shorten(smew_json_text(note, "message"), NOTE_BYTES);
        if (note_index < MAX_NOTES)
            g_string_append_printf(out, "Note %s: %s\n", smew_json_text(note, "code"), message);
    }
    json_object *hits = smew_json_get(reply, "hits");
    size_t count = smew_json_length(hits), shown = 0;
    for (; shown < count && out->len + smew_json_size(smew_json_at(hits, shown)) < MAX_BYTES;
         shown++)
        g_string_append_printf(out, "%s\n", smew_json_print(smew_json_at(hits, shown)));
    if (count == 0)
        g_string_append(out, "It was found nowhere.");
    else if (shown < count)
        g_string_append_printf(out, "(%zu more hits.)", count - shown);
    return g_string_free(out, FALSE);
}

char *smew_ask_search(SmewDesk *desk, const char *text, GError **error)
{
    if (desk->is_blind)
        return smew_outline_search(desk->outline, text, MAX_BYTES);
    const SmewTool *tool = smew_registry_tool(desk->call->registry, "data_search", error);
    g_autoptr(json_object) arguments = json_object_new_object();
    smew_json_set_text(arguments, "text", text);
    g_autoptr(json_object) reply = tool ? smew_tool_run(tool, desk->call, arguments, error) : NULL;
    return reply ? tell_hits(reply) : NULL;
}
