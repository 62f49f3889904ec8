#include "host/registry/budget.h"

#include "base/notes.h"
#include "base/text.h"

/* Room for the note that counts the others, and for that with the one that names what is left out.
 */
enum { LEAST_NOTES_BYTES = 85, LEAST_MESSAGE_BYTES = 40, CUT_NOTES_BYTES = 330 };

/* A message may quote a cell or a query of any length. */
static void shorten_failure(json_object *reply, gint64 bytes)
{
    json_object *failure = smew_json_get(reply, "error");
    g_autofree char *whole = g_strdup(smew_json_text(failure, "message"));
    for (gint64 room = bytes; room >= LEAST_MESSAGE_BYTES && smew_json_size(reply) > bytes;
         room = room * 3 / 4) {
        g_autofree char *shorter = smew_text_shorten(whole, room);
        smew_json_set_text(failure, "message", shorter);
        if (smew_json_text(reply, "message") != NULL)
            smew_json_set_text(reply, "message", shorter);
    }
}

static gint64 room_for_notes(json_object *reply, gint64 bytes)
{
    gint64 notes = smew_json_size(smew_notes_of(reply));
    return bytes - (smew_json_size(reply) - notes);
}

/* Keeps each member that still fits, in their order. The note on the others comes first. */
static void drop_members(json_object *reply, gint64 bytes)
{
    g_autoptr(GPtrArray) dropped = g_ptr_array_new_with_free_func(g_free);
    gint64 room = bytes - CUT_NOTES_BYTES - (gint64)strlen("{\"notes\":}");
    json_object_object_foreach (reply, key, value) {
        g_autoptr(json_object) name = json_object_new_string(key);
        gint64 size = smew_json_size(name) + smew_json_size(value) + (gint64)strlen(":,");
        if (g_str_equal(key, "notes"))
            continue;
        if (size <= room)
            room -= size;
        else
            g_ptr_array_add(dropped, g_strdup(key));
    }
    for (guint i = 0; i < dropped->len; i++)
        json_object_object_del(reply, dropped->pdata[i]);

    g_autofree char *names = smew_text_list(dropped, 3);
    json_object *notes = json_object_new_array();
    smew_notes_add(notes, "reply_cut", "The call succeeded, but reply_bytes has no room for: %s.",
                   names);
    smew_notes_merge(notes, smew_notes_of(reply));
    smew_json_set(reply, "notes", notes);
}

void smew_budget_hold(json_object *reply, gint64 bytes)
{
    if (bytes == 0 || smew_json_size(reply) <= bytes)
        return;
    if (smew_json_get(reply, "error") != NULL) {
        shorten_failure(reply, bytes);
        if (smew_json_size(reply) <= bytes)
            return;
    }
    if (room_for_notes(reply, bytes) < LEAST_NOTES_BYTES)
        drop_members(reply, bytes);
    smew_notes_fit_all(smew_notes_of(reply), room_for_notes(reply, bytes));
}
