/* notes.h: a reply's notes, a JSON array of {code, level, message}. Until the reply is finished, a
 * note may also have `about`: the only columns that it concerns. */
#pragma once
#include "base/json.h"

typedef struct {
    const char *code;
    enum { SMEW_NOTE_WARNING, SMEW_NOTE_INFO } level;
    const char *meaning;
} SmewNoteCode;

enum { SMEW_QUERY_INFO_BYTES = 1000 }; /* the most that an answer's `info` notes take */

/* Every code that smew gives. Ends with a NULL code. A plugin's own codes are warnings. */
extern const SmewNoteCode smew_note_codes[];

/* Adds a note, unless the same one is there. Gives it, borrowed. */
json_object *smew_notes_add(json_object *notes, const char *code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The note with this code and message, borrowed; or NULL. */
json_object *smew_notes_find(json_object *notes, const char *code, const char *message);

/* Adds a column to those that `note` concerns. A query that reads none of them does not get it. */
void smew_note_about(json_object *note, const char *column);

gboolean smew_note_is_warning(json_object *note);

/* Copies each note of `from` (which may be NULL) that `notes` lacks. */
void smew_notes_merge(json_object *notes, json_object *from);

/* The `notes` member of a reply, borrowed; added if it is missing. */
json_object *smew_notes_of(json_object *reply);

/* Puts the warnings first, and leaves each note as its reader gets it. */
void smew_notes_finish(json_object *notes);

/* Makes one note of each code's `info` notes, and of its warnings past the first few. */
void smew_notes_group(json_object *notes);

/* Finishes them. Then shortens the longest `info` notes, and drops the last ones with a word, until
 * the JSON of those has at most `bytes`. Warnings stay whole. */
void smew_notes_fit(json_object *notes, size_t bytes);

/* The same for all of them, as a last resort. */
void smew_notes_fit_all(json_object *notes, size_t bytes);
