#include "sql-worker/mount/mixed.h"

#include "base/notes.h"
#include "base/text.h"
#include "sql-worker/gate/gate.h"
#include "sql-worker/read/overlap.h"
#include "sql-worker/read/pieces.h"

#define SHARES SMEW_ATTACHED "shares"

static gboolean load_with_reader(SmewLoad *load, GError **error)
{
    const SmewReader *reader = smew_reader_for(load->input->kind, error);
    return reader != NULL && reader->load(load, error);
}

/* Files that one reader takes together are typed together, which is the better. */
static gboolean read_alike(const char *kind, const char *other)
{
    const SmewReader *one = smew_reader_for(kind, NULL), *another = smew_reader_for(other, NULL);
    return one == another || (one != NULL && another != NULL && one->load == another->load);
}

static void take_facts(SmewLoad *load, json_object *share)
{
    SMEW_JSON_EACH (note, smew_json_get(share, "notes"))
        if (!smew_json_is(note, "code", "files_overlap")) /* the whole is looked at for that */
            smew_json_push(smew_notes_of(load->facts), json_object_get(note));
    static const char *const switches[] = {"in_place", "reads_files"};
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        if (smew_json_bool(share, switches[i]))
            smew_json_set_bool(load->facts, switches[i], TRUE);
}

/* The partitions and `source_file` follow the files' own columns. */
static size_t count_own(json_object *columns, const SmewInputFile *file)
{
    size_t own = smew_json_length(columns) - 1;
    while (own > 1 && file->partition != NULL &&
           json_object_object_get_ex(file->partition,
                                     smew_json_text(smew_json_at(columns, own - 1), "name"), NULL))
        own--;
    return own;
}

static gboolean add_share(SmewLoad *load, const char *kind, GArray *pieces, GError **error)
{
    static GPtrArray *kept; /* each share's files, which its table may read at any query */
    kept = kept ? kept : g_ptr_array_new();
    GArray *files = g_array_new(FALSE, FALSE, sizeof(SmewInputFile));
    g_ptr_array_add(kept, files);
    for (size_t i = 0; i < load->input->file_count; i++)
        if (read_alike(load->input->files[i].kind, kind))
            g_array_append_val(files, load->input->files[i]);
    SmewInput input = *load->input;
    input.kind = kind;
    input.files = (SmewInputFile *)files->data;
    input.file_count = files->len;
    input.part = input.files->part;

    g_autofree char *target = g_strdup_printf(SHARES ".main.share_%u", kept->len);
    g_autoptr(json_object) facts = json_object_new_object();
    smew_notes_of(facts);
    SmewLoad share = {&input, load->db, load->name, target, FALSE, facts};
    json_object *columns =
        load_with_reader(&share, error) ? smew_db_columns(load->db, target, error) : NULL;
    if (columns == NULL)
        return FALSE;
    take_facts(load, facts);
    SmewPiece piece = {g_strconcat("FROM ", target, NULL), columns,
                       count_own(columns, input.files)};
    g_array_append_val(pieces, piece);
    return TRUE;
}

static gboolean finish(SmewLoad *load, const GArray *pieces, GError **error)
{
    g_autoptr(json_object) rows =
        smew_db_select(load->db, error, "SELECT count(*) FROM %s", load->target);
    if (rows == NULL)
        return FALSE;
    gint64 count = json_object_get_int64(smew_json_at(smew_json_at(rows, 0), 0));
    smew_json_set_int(load->facts, "row_count", count);
    json_object *columns = g_array_index(pieces, SmewPiece, 0).columns;
    g_autofree char *own = smew_pieces_own_columns(pieces);
    g_autofree char *source_file =
        smew_sql_name(smew_json_text(smew_json_at(columns, smew_json_length(columns) - 1), "name"));
    return smew_overlap_note(load, own, source_file, count, error);
}

gboolean smew_mixed_load(SmewLoad *load, GError **error)
{
    const SmewInput *input = load->input;
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    for (size_t i = 0; i < input->file_count && input->merged; i++)
        if (!g_ptr_array_find_with_equal_func(kinds, input->files[i].kind, (GEqualFunc)read_alike,
                                              NULL))
            g_ptr_array_add(kinds, (gpointer)input->files[i].kind);
    if (kinds->len <= 1)
        return load_with_reader(load, error);

    g_autoptr(GArray) pieces = smew_pieces_new();
    if (!smew_db_run(load->db, error, "ATTACH IF NOT EXISTS ':memory:' AS " SHARES))
        return FALSE;
    for (guint i = 0; i < kinds->len; i++)
        if (!add_share(load, kinds->pdata[i], pieces, error))
            return FALSE;
    return smew_pieces_create(load, pieces, load->copy, error) && finish(load, pieces, error);
}
