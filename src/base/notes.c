#include "base/notes.h"

#include "base/text.h"

enum { CUT_NOTE_BYTES = 85, SHORTEST_NOTE = 160, WARNINGS_A_CODE = 8 };

static const char *level_of(const char *code)
{
    const SmewNoteCode *row = smew_note_codes;
    while (row->code != NULL && !g_str_equal(row->code, code))
        row++;
    return row->level == SMEW_NOTE_INFO ? "info" : "warning";
}

json_object *smew_notes_find(json_object *notes, const char *code, const char *message)
{
    SMEW_JSON_EACH (note, notes)
        if (smew_json_is(note, "message", message) && smew_json_is(note, "code", code))
            return note;
    return NULL;
}

json_object *smew_notes_add(json_object *notes, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    json_object *note = smew_notes_find(notes, code, message);
    if (note != NULL)
        return note;
    note = smew_json_push(notes, json_object_new_object());
    smew_json_set_text(note, "code", code);
    smew_json_set_text(note, "level", level_of(code));
    smew_json_set_text(note, "message", message);
    return note;
}

void smew_note_about(json_object *note, const char *column)
{
    json_object *about = smew_json_get(note, "about");
    if (about == NULL)
        about = smew_json_set(note, "about", json_object_new_array());
    SMEW_JSON_EACH (known, about)
        if (g_strcmp0(json_object_get_string(known), column) == 0)
            return;
    smew_json_push_text(about, column);
}

gboolean smew_note_is_warning(json_object *note)
{
    return !smew_json_is(note, "level", "info");
}

void smew_notes_merge(json_object *notes, json_object *from)
{
    SMEW_JSON_EACH (note, from) {
        const char *code = smew_json_text(note, "code");
        const char *message = smew_json_text(note, "message");
        json_object *copy = code && message ? smew_notes_add(notes, code, "%s", message) : NULL;
        SMEW_JSON_EACH (column, smew_json_get(note, "about"))
            if (copy != NULL && column != NULL)
                smew_note_about(copy, json_object_get_string(column));
    }
}

json_object *smew_notes_of(json_object *reply)
{
    json_object *notes = smew_json_get(reply, "notes");
    if (json_object_is_type(notes, json_type_array))
        return notes;
    return smew_json_set(reply, "notes", json_object_new_array());
}

void smew_notes_finish(json_object *notes)
{
    size_t count = smew_json_length(notes);
    for (int warnings = 1; warnings >= 0; warnings--)
        for (size_t i = 0; i < count; i++)
            if (smew_note_is_warning(smew_json_at(notes, i)) == warnings)
                json_object_object_del(
                    smew_json_push(notes, json_object_get(smew_json_at(notes, i))), "about");
    if (count > 0)
        json_object_array_del_idx(notes, 0, count);
}

/* Takes out the notes after `index` that have its code, but for the first `spared`. Gives the last
 * one that stays, and how many went. */
static json_object *drop_repeats(json_object *notes, size_t index, size_t spared, size_t *dropped)
{
    json_object *last = smew_json_at(notes, index);
    const char *code = smew_json_text(last, "code");
    for (size_t i = index + 1; i < smew_json_length(notes); i++) {
        if (!smew_json_is(smew_json_at(notes, i), "code", code))
            continue;
        if (spared > 0) {
            spared--;
            last = smew_json_at(notes, i);
        } else {
            json_object_array_del_idx(notes, i--, 1);
            ++*dropped;
        }
    }
    return last;
}

void smew_notes_group(json_object *notes)
{
    for (size_t i = 0; i < smew_json_length(notes); i++) {
        size_t dropped = 0;
        size_t spared = smew_note_is_warning(smew_json_at(notes, i)) ? WARNINGS_A_CODE - 1 : 0;
        json_object *last = drop_repeats(notes, i, spared, &dropped);
        if (dropped == 0)
            continue;
        g_autofree char *message =
            g_strdup_printf("%s (And %zu more like it: see each table's schema.)",
                            smew_json_text(last, "message"), dropped);
        smew_json_set_text(last, "message", message);
    }
}

static void fit_from(json_object *notes, size_t first, size_t bytes)
{
    size_t used = 1, count = smew_json_length(notes), kept = first;
    for (size_t i = first; i < count; i++)
        used += smew_json_size(smew_json_at(notes, i)) + 1;
    if (used <= bytes)
        return;
    for (used = CUT_NOTE_BYTES; kept < count; kept++) {
        json_object *note = smew_json_at(notes, kept);
        g_autofree char *message =
            smew_text_shorten(smew_json_text(note, "message"), MAX(bytes / 4, SHORTEST_NOTE));
        smew_json_set_text(note, "message", message);
        used += smew_json_size(note) + 1;
        if (used > bytes)
            break;
    }
    if (kept == count)
        return;
    /* One of them may stand for several, from an earlier fit. */
    size_t lost = 0;
    for (size_t i = kept; i < count; i++) {
        json_object *note = smew_json_at(notes, i);
        gboolean is_count = smew_json_is(note, "code", "notes_cut");
        lost += is_count ? g_ascii_strtoull(smew_json_text(note, "message"), NULL, 10) : 1;
    }
    json_object_array_del_idx(notes, kept, count - kept);
    smew_notes_add(notes, "notes_cut", "%zu more notes do not fit.", lost);
}

void smew_notes_fit(json_object *notes, size_t bytes)
{
    smew_notes_finish(notes);
    size_t warnings = 0;
    SMEW_JSON_EACH (note, notes)
        warnings += smew_note_is_warning(note);
    fit_from(notes, warnings, bytes);
}

void smew_notes_fit_all(json_object *notes, size_t bytes)
{
    smew_notes_finish(notes);
    fit_from(notes, 0, bytes);
}
