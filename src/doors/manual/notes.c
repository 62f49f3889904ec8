/* notes.c: docs/notes.md, from the table of codes. */
#include "base/notes.h"
#include "doors/manual/manual.h"

static const char preface[] =
    "# Notes\n\n"
    "A note is `{code, level, message}`. The level is `warning` when the answer may be wrong or\n"
    "incomplete, and `info` when the note says how a file was read or what was left out.\n\n"
    "- Warnings come first, and rows give way to them. Past eight of one code, the rest are "
    "counted.\n"
    "- A query gets only the notes on the tables and columns that it reads. Its `info` notes are "
    "one\n"
    "  for each code, in at most 1,000 bytes. `data_schema` with a `source` has them all.\n"
    "- `--quiet` leaves out `info`.\n";

static void add_level(GString *out, const char *heading, int level)
{
    g_string_append_printf(out, "\n## %s\n\n| Code | Meaning |\n|---|---|\n", heading);
    for (const SmewNoteCode *row = smew_note_codes; row->code != NULL; row++)
        if ((int)row->level == level)
            g_string_append_printf(out, "| `%s` | %s |\n", row->code, row->meaning);
}

void smew_manual_notes(GString *out)
{
    g_string_append(out, SMEW_MANUAL_NOTICE);
    g_string_append(out, preface);
    add_level(out, "Warnings", SMEW_NOTE_WARNING);
    add_level(out, "Info", SMEW_NOTE_INFO);
}
