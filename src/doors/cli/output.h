/* output.h: the file that the person named with -o. It appears only once it is whole. */
#pragma once
#include "doors/cli/command.h"
#include "host/tools/outfile.h"

typedef struct SmewOutput SmewOutput;

/* A link is followed. Fails with SMEW_ERROR_WRITE_REFUSED when a source is there, or something
 * other than a plain file. */
SmewOutput *smew_output_open(const SmewRun *run, GError **error);
void smew_output_free(SmewOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewOutput, smew_output_free)

/* Where its bytes go. Borrowed. */
SmewOutfile *smew_output_file(const SmewOutput *output);
/* Writes `texts` ({file name: text}) in its folder. None replaces a file before all are whole. */
gboolean smew_output_add_beside(SmewOutput *output, json_object *texts, GError **error);
/* Puts it in place of any earlier file. */
gboolean smew_output_finish(SmewOutput *output, GError **error);
