/* prose.h: a report's own text, made harmless, with its values filled in. */
#pragma once
#include "report-worker/report.h"

/* Raw HTML becomes text, an image its description, and a link that is not to the web or to mail
 * its words. Each {{block.column}} and {{$parameter}} becomes text, in the titles too. */
gboolean smew_prose_fill(SmewReport *report, GError **error);
