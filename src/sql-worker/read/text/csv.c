/* bytes -> unpacked -> UTF-8 -> a dialect -> the grid, or a view that the engine reads in place */
#include "base/notes.h"
#include "sql-worker/read/grid/text.h"
#include "sql-worker/read/held.h"
#include "sql-worker/read/text/decode.h"
#include "sql-worker/read/text/fixed.h"
#include "sql-worker/read/text/grown.h"
#include "sql-worker/read/text/in_place.h"
#include "sql-worker/read/text/sniff.h"

enum { SAMPLE_BYTES = 64 * 1024, HEAD_BYTES = 2 << 20, DOS_END_OF_FILE = 0x1A };

typedef struct {
    const SmewInputFile *file;
    const SmewKeys *keys;
    SmewSpool *spool;
    char usual_separator;
    gboolean header_only;
    const char *part;
} Reading;

/* Whole lines, unless it has but one. */
static GString *read_sample(const SmewExtent *text, GError **error)
{
    g_autoptr(GString) sample = g_string_new(NULL);
    g_string_set_size(sample, MIN(text->end - text->start, SAMPLE_BYTES));
    if (!smew_extent_read(text, text->start, sample->str, sample->len, error))
        return NULL;
    const char *last = memrchr(sample->str, '\n', sample->len);
    if (last != NULL && sample->len == SAMPLE_BYTES)
        g_string_truncate(sample, last + 1 - sample->str);
    return g_steal_pointer(&sample);
}

static SmewDialect find_dialect(const Reading *reading, const GString *sample, char named)
{
    const SmewKeys *keys = reading->keys;
    char known = keys->separator ? keys->separator : named;
    SmewDialect dialect =
        smew_sniff_dialect(sample->str, sample->len, known, reading->usual_separator);
    if (keys->fixed_width || (known == 0 && dialect.separator != ' '))
        smew_fixed_sniff(sample->str, sample->len, keys->fixed_width, reading->spool, &dialect);
    return dialect;
}

static void note_separator(SmewSection *section, SmewDialect dialect)
{
    const char *name = section->fields->len == 1 ? smew_section_field(section, 0)->name : NULL;
    const char *inside = name ? strpbrk(name, ",;|") : NULL;
    if (dialect.splitter != NULL)
        smew_notes_add(section->notes, "separator",
                       "read it as columns of fixed width. If that is wrong, set separator.");
    else if (dialect.separator == ' ')
        smew_notes_add(section->notes, "separator",
                       "took spaces as its separator. If that is wrong, set separator.");
    else if (inside != NULL && inside[1] != ' ')
        smew_notes_add(section->notes, "separator",
                       "read it as one column, though the header holds \"%c\". If that is wrong, "
                       "set separator, or save it without quotes around whole rows.",
                       *inside);
}

/* `not_utf8`, if given, tells a failure that another encoding may mend. */
static SmewSection *read_text(const Reading *reading, const SmewDecoder *decoder,
                              gboolean *not_utf8, GError **error)
{
    SmewExtent text = decoder->text;
    char last = 0;
    if (text.end > text.start && smew_extent_read(&text, text.end - 1, &last, 1, NULL))
        text.end -= last == DOS_END_OF_FILE;
    g_autoptr(GString) sample = read_sample(&text, error);
    if (sample == NULL || !smew_sniff_is_text(sample->str, sample->len, error))
        return NULL;
    if (decoder->is_cut || decoder->is_growing)
        smew_extent_cut_to_lines(&text);
    char named = smew_sniff_sep_line(sample->str, sample->len);
    SmewDialect dialect = find_dialect(reading, sample, named);
    g_autoptr(SmewSection) section = smew_section_new(
        reading->file, NULL, SMEW_GRID_LOOSE, reading->keys, smew_blocks_of_text(&text, dialect));
    section->first_row += named != 0;
    section->wanted = reading->part;
    if (reading->header_only ? smew_section_read_header(section, error)
                             : smew_section_read(section, error)) {
        section->census.irregular |=
            last == DOS_END_OF_FILE || dialect.quote != '"' || decoder->is_growing;
        if (reading->keys->separator == 0 && !reading->keys->fixed_width)
            note_separator(section, dialect);
        return g_steal_pointer(&section);
    }
    if (not_utf8 != NULL)
        *not_utf8 = section->blocks->not_utf8;
    return NULL;
}

static SmewSection *read_file(const Reading *reading, GError **error)
{
    g_auto(SmewHeld) held = smew_file_hold(reading->file, NULL);
    SmewDecoder decoder = smew_decoder_of(reading->file, reading->keys->encoding, reading->spool);
    decoder.limit = reading->header_only ? HEAD_BYTES : 0;
    if (!smew_decode_open(&decoder, error))
        return NULL;
    gboolean not_utf8 = FALSE;
    SmewSection *section = read_text(reading, &decoder, &not_utf8, error);
    if (!not_utf8 || decoder.is_known)
        return section;
    g_clear_error(error);
    section = smew_decode_again(&decoder, error) ? read_text(reading, &decoder, NULL, error) : NULL;
    if (section != NULL)
        smew_decode_note(&decoder, "it", section->notes);
    return section;
}

static char usual_separator(const SmewInput *input)
{
    return strcmp(input->kind, "tsv") == 0 ? '\t' : ',';
}

static json_object *inspect(const SmewInput *input, SmewDb db, GError **error)
{
    (void)db;
    g_autoptr(SmewSpool) spool = smew_spool_new();
    g_auto(SmewKeys) keys = {0};
    if (!smew_keys_read(input->options, &keys, error))
        return NULL;
    Reading reading = {input->files, &keys, spool, usual_separator(input), TRUE, NULL};
    g_autoptr(SmewSection) section = read_file(&reading, error);
    if (section == NULL) {
        smew_grid_blame(input->files->label, error);
        return NULL;
    }
    return smew_section_inspection(section, NULL);
}

static gboolean has_grown(const SmewLoad *load)
{
    return smew_decoder_of(load->input->files, NULL, NULL).is_growing;
}

/* The engine's reader cannot stop at a byte, so it is of no use on a file that grows. The plan is
 * then taken out of the facts, with no error. */
static gboolean follow_plan(SmewLoad *load, GError **error)
{
    g_autoptr(GError) failure = NULL;
    gboolean created = !has_grown(load) && smew_in_place_create(load, &failure);
    if (has_grown(load)) {
        json_object_object_del(load->facts, "plan");
        json_object_object_del(load->facts, "in_place");
        if (created)
            smew_db_run(load->db, NULL, "DROP %s %s", load->copy ? "TABLE" : "VIEW", load->target);
        return FALSE;
    }
    if (!created)
        g_propagate_error(error, g_steal_pointer(&failure));
    else if (!load->copy)
        json_object_object_del(load->facts, "whole_bytes");
    return created;
}

static gboolean load(SmewLoad *load, GError **error)
{
    if (smew_json_get(load->facts, "plan") != NULL) {
        gboolean created = follow_plan(load, error);
        if (smew_json_get(load->facts, "plan") != NULL)
            return created;
    }
    g_autoptr(SmewGrid) grid = smew_grid_new(load, SMEW_GRID_LOOSE, error);
    if (grid == NULL)
        return FALSE;
    const SmewGridTable *table = smew_grid_table(grid);
    for (size_t i = 0; i < load->input->file_count; i++) {
        Reading reading = {&load->input->files[i],       &table->keys, smew_grid_spool(grid),
                           usual_separator(load->input), FALSE,        load->input->part};
        SmewSection *section = read_file(&reading, error);
        if (section == NULL)
            return smew_grid_blame(reading.file->label, error);
        smew_grown_mark(load, &section->blocks->extent);
        smew_grid_add_section(grid, section);
    }
    if (!smew_grid_settle(grid, error))
        return FALSE;
    json_object *plan = load->input->peek ? NULL : smew_in_place_plan(table);
    if (plan != NULL)
        smew_json_set(load->facts, "plan", plan);
    /* With its blocks already cut, the grid scans for less than the engine's reader does. But only
     * that reader keeps the order of rows on several threads, as a copy needs. */
    gboolean created = plan != NULL && load->copy && follow_plan(load, error);
    return load->copy && smew_json_get(load->facts, "plan") ? created
                                                            : smew_grid_write(grid, error);
}

const SmewReader smew_reader_csv = {"csv", inspect, load};
const SmewReader smew_reader_tsv = {"tsv", inspect, load};
