#include "doors/cli/print.h"

#include "base/error.h"
#include "base/notes.h"
#include "doors/cli/cells.h"
#include "doors/cli/progress.h"
#include "doors/cli/table.h"
#include "os/files.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

static int output_errno;
static gboolean is_quiet;

int smew_print_window(int fd)
{
    struct winsize size;
    if (ioctl(fd, TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col > 0 ? size.ws_col : 80;
}

gboolean smew_print_is_terminal(void)
{
    return isatty(STDOUT_FILENO);
}

int smew_print_columns(void)
{
    return smew_print_window(STDOUT_FILENO);
}

static gboolean takes_styles(FILE *stream)
{
    const char *no_color = g_getenv("NO_COLOR");
    return isatty(fileno(stream)) && !(no_color && *no_color) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static void put(FILE *stream, SmewStyle style, const GString *safe)
{
    if (safe->len == 0)
        return;
    smew_progress_pause(safe->str[safe->len - 1] != '\n');
    if (style != SMEW_STYLE_PLAIN && takes_styles(stream))
        fprintf(stream, "%s%s" SMEW_SGR_PLAIN,
                style == SMEW_STYLE_BOLD ? SMEW_SGR_BOLD : SMEW_SGR_DIM, safe->str);
    else
        fputs(safe->str, stream);
    fflush(stream);
    if (stream == stdout && ferror(stdout) && output_errno == 0)
        output_errno = errno;
}

gboolean smew_print_data(const void *bytes, size_t length, G_GNUC_UNUSED gpointer unused,
                         GError **error)
{
    if (smew_print_is_terminal()) {
        g_autoptr(GString) safe = g_string_new(NULL);
        smew_cells_append_safe(safe, bytes, length, TRUE);
        put(stdout, SMEW_STYLE_PLAIN, safe);
    } else {
        /* The far end of a pipe may be drawing on the same terminal. */
        if (lseek(STDOUT_FILENO, 0, SEEK_CUR) < 0)
            smew_progress_pause(TRUE);
        if (!smew_fd_write(STDOUT_FILENO, bytes, length))
            output_errno = errno;
    }
    return output_errno == 0 ||
           smew_fail(error, SMEW_ERROR_WRITE_FAILED, "%s.", g_strerror(output_errno));
}

int smew_print_failure(void)
{
    /* A reader on a socket, as Node gives, may leave with bytes unread. */
    return output_errno == ECONNRESET ? EPIPE : output_errno;
}

void smew_print_text(FILE *stream, SmewStyle style, const char *text)
{
    g_autoptr(GString) safe = g_string_new(NULL);
    smew_cells_append_safe(safe, text, -1, TRUE);
    put(stream, style, safe);
}

void smew_print_format(FILE *stream, SmewStyle style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    smew_print_text(stream, style, text);
}

void smew_print_table(json_object *table)
{
    g_autoptr(GString) drawn = smew_table_draw(table, smew_print_columns(), takes_styles(stdout));
    put(stdout, SMEW_STYLE_PLAIN, drawn);
}

void smew_print_records(json_object *records, const char *const *members,
                        const char *const *headings)
{
    g_autoptr(json_object) table = json_object_new_object();
    json_object *schema = smew_json_set(table, "schema", json_object_new_array());
    json_object *rows = smew_json_set(table, "rows", json_object_new_array());
    for (size_t i = 0; members[i] != NULL; i++)
        smew_json_set_text(smew_json_push(schema, json_object_new_object()), "name",
                           (headings ? headings : members)[i]);
    SMEW_JSON_EACH (record, records) {
        json_object *row = smew_json_push(rows, json_object_new_array());
        for (size_t i = 0; members[i] != NULL; i++) {
            json_object *value = smew_json_get(record, members[i]);
            smew_json_push(row, value ? json_object_get(value) : json_object_new_string(""));
            if (json_object_is_type(value, json_type_int))
                smew_json_set_text(smew_json_at(schema, i), "type", "BIGINT");
        }
    }
    smew_print_table(table);
}

void smew_print_quietly(void)
{
    is_quiet = TRUE;
}

void smew_print_notes(json_object *notes)
{
    smew_notes_finish(notes);
    int columns = smew_print_window(STDERR_FILENO);
    SMEW_JSON_EACH (note, notes) {
        gboolean is_warning = smew_note_is_warning(note);
        if (is_quiet && !is_warning)
            continue;
        g_autofree char *text = g_strdup_printf("note: %s [%s]", smew_json_text(note, "message"),
                                                smew_json_text(note, "code"));
        g_autoptr(GString) safe = g_string_new(NULL);
        g_autoptr(GString) wrapped = g_string_new(NULL);
        smew_cells_append_safe(safe, text, -1, FALSE);
        smew_cells_append_wrapped(wrapped, safe->str, 2, columns ? columns : G_MAXINT);
        put(stderr, is_warning ? SMEW_STYLE_BOLD : SMEW_STYLE_DIM,
            g_string_append_c(wrapped, '\n'));
    }
}

void smew_print_error(const GError *error)
{
    smew_print_format(stderr, SMEW_STYLE_BOLD,
                      "%s: ", error->domain == SMEW_ERROR ? smew_error_code(error) : "smew");
    smew_print_format(stderr, SMEW_STYLE_PLAIN, "%s\n", error->message);
}
