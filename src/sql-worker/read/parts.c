#include "sql-worker/read/parts.h"

#include "base/notes.h"
#include "base/text.h"

enum { MAX_LISTED = 20 };

json_object *smew_parts_add(json_object *parts, const char *name)
{
    json_object *part = smew_json_push(parts, json_object_new_object());
    smew_json_set_text(part, "name", name);
    return part;
}

json_object *smew_parts_inspection(json_object *parts)
{
    json_object *inspection = parts ? json_object_new_object() : NULL;
    if (inspection != NULL)
        smew_json_set(inspection, "parts", parts);
    return inspection;
}

static json_object *find_part(json_object *parts, const char *name)
{
    json_object *loosely = NULL;
    SMEW_JSON_EACH (part, parts) {
        if (name == NULL || smew_json_is(part, "name", name))
            return part;
        if (loosely == NULL && g_ascii_strcasecmp(smew_json_text(part, "name"), name) == 0)
            loosely = part;
    }
    return loosely;
}

static char *list_names(json_object *parts)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    SMEW_JSON_EACH (part, parts) {
        g_ptr_array_add(names, (gpointer)smew_json_text(part, "name"));
    }
    return smew_text_list(names, MAX_LISTED);
}

json_object *smew_parts_choose(json_object *parts, const SmewInput *input,
                               const SmewInputFile *file, const char *noun, json_object *notes,
                               GError **error)
{
    const char *wanted = input->part;
    if (smew_json_length(parts) == 0)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE,
                              "%s is empty: it has no %s to read.", file->label, noun);
    json_object *part = find_part(parts, wanted);
    g_autofree char *names = list_names(parts);
    if (part == NULL)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNKNOWN,
                              "%s has no %s \"%s\" to read. Name one of these: %s.", file->label,
                              noun, wanted, names);
    if (wanted == NULL && smew_json_length(parts) > 1)
        smew_notes_add(notes, "first_part",
                       "%s has several %ss (%s), and \"%s\" was read. Name another with `table`.",
                       file->label, noun, names, smew_json_text(part, "name"));
    return part;
}
