#include "doors/cli/output.h"

#include "base/formats.h"
#include "host/app/direct.h"
#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

struct SmewOutput {
    SmewFd folder;
    char *name;
    SmewOutfile *file;
};

static gboolean may_replace(SmewCall *call, const char *given, const char *real, GError **error)
{
    if (!g_file_test(real, G_FILE_TEST_IS_REGULAR))
        return smew_fail(error, SMEW_ERROR_WRITE_REFUSED, "%s is not a plain file.", given);
    /* A link is read by its own name, whatever its target is called. */
    if ((smew_format_of(real, NULL) || smew_format_of(given, NULL)) &&
        smew_direct_is_granted(call, real))
        return smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                         "%s is one of this run's sources, and is never overwritten. Choose "
                         "another name, or name as PATHs only the files to read.",
                         given);
    return TRUE;
}

SmewOutput *smew_output_open(const SmewRun *run, GError **error)
{
    const char *given = smew_run_flag(run, "output");
    g_autofree char *path = smew_files_expand(given);
    g_autofree char *real = realpath(path, NULL);
    if (real != NULL && !may_replace(run->call, given, real, error))
        return NULL;

    g_autofree char *parent = g_path_get_dirname(real ? real : path);
    g_autoptr(SmewOutput) output = g_new0(SmewOutput, 1);
    output->name = g_path_get_basename(real ? real : path);
    output->folder = open(parent, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (output->folder < 0)
        return smew_fail_null(error, SMEW_ERROR_WRITE_FAILED, "The folder %s cannot be opened: %s.",
                              parent, g_strerror(errno));
    output->file = smew_outfile_new(output->folder, given, error);
    return output->file ? g_steal_pointer(&output) : NULL;
}

void smew_output_free(SmewOutput *output)
{
    if (output == NULL)
        return;
    smew_outfile_free(output->file);
    smew_fd_close(output->folder);
    g_free(output->name);
    g_free(output);
}

SmewOutfile *smew_output_file(const SmewOutput *output)
{
    return output->file;
}

gboolean smew_output_add_beside(SmewOutput *output, json_object *texts, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)smew_outfile_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    json_object_object_foreach (texts, name, text) {
        SmewOutfile *file =
            smew_outfile_of_text(output->folder, name, json_object_get_string(text), error);
        if (file == NULL)
            return FALSE;
        g_ptr_array_add(files, file);
        g_ptr_array_add(names, name);
    }
    for (guint i = 0; i < files->len; i++)
        if (!smew_outfile_replace(files->pdata[i], names->pdata[i], error))
            return FALSE;
    return TRUE;
}

gboolean smew_output_finish(SmewOutput *output, GError **error)
{
    return smew_outfile_replace(output->file, output->name, error);
}
