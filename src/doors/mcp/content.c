#include "doors/mcp/content.h"

/* The official client drops a message of more than 10 MiB. */
enum { MAX_RESULT_BYTES = 10 * 1000 * 1000, SMALL_REPLY_BYTES = 1000 * 1000 };

json_object *smew_mcp_text(const char *text)
{
    json_object *content = json_object_new_object();
    smew_json_set_text(content, "type", "text");
    smew_json_set_text(content, "text", text);
    return content;
}

json_object *smew_mcp_notes_first(json_object *reply)
{
    json_object *ordered = json_object_new_object();
    smew_json_set(ordered, "notes", NULL);
    json_object_object_foreach (reply, key, value)
        smew_json_set(ordered, key, json_object_get(value));
    return ordered;
}

static json_object *picture(const SmewAttachment *attachment)
{
    size_t size = 0;
    const guchar *bytes = g_bytes_get_data(attachment->bytes, &size);
    g_autofree char *encoded = g_base64_encode(bytes, size);
    json_object *content = json_object_new_object();
    smew_json_set_text(content, "type", "image");
    smew_json_set_text(content, "mimeType", attachment->mime_type);
    smew_json_set_text(content, "data", encoded);
    return content;
}

static json_object *text_without_rows(json_object *reply)
{
    g_autoptr(json_object) brief = json_object_new_object();
    smew_notes_merge(smew_notes_of(brief), smew_json_get(reply, "notes"));
    smew_notes_add(smew_notes_of(brief), "structured_only",
                   "The reply is too large to send twice, so it is only in structuredContent. To "
                   "get it as text, ask for fewer rows.");
    return smew_mcp_text(smew_json_print(brief));
}

/* A script gives the results before the statement that failed. */
static json_object *text_without_error(json_object *reply)
{
    g_autoptr(json_object) rest = smew_mcp_notes_first(reply);
    json_object_object_del(rest, "error");
    return smew_mcp_text(smew_json_print(rest));
}

json_object *smew_mcp_tool_result(const SmewCall *call, json_object *reply)
{
    json_object *result = json_object_new_object();
    json_object *content = smew_json_set(result, "content", json_object_new_array());
    json_object *failure = smew_json_get(reply, "error");
    if (failure != NULL) {
        /* No structuredContent: clients would check it against the schema of a success. */
        g_autofree char *text = g_strdup_printf("%s: %s", smew_json_text(failure, "code"),
                                                smew_json_text(failure, "message"));
        smew_json_push(content, smew_mcp_text(text));
        if (smew_json_get(reply, "results") != NULL)
            smew_json_push(content, text_without_error(reply));
        smew_json_set_bool(result, "isError", TRUE);
        return result;
    }

    const char *text =
        smew_json_print(smew_json_set(result, "structuredContent", smew_mcp_notes_first(reply)));
    smew_json_push(content, smew_mcp_text(text));
    for (guint i = 0; i < call->attachments->len; i++)
        smew_json_push(content, picture(call->attachments->pdata[i]));
    if (json_object_object_length(call->extras) > 0)
        smew_json_set(result, "_meta", json_object_get(call->extras));
    if (strlen(text) > SMALL_REPLY_BYTES && smew_json_size(result) > MAX_RESULT_BYTES)
        json_object_array_put_idx(content, 0, text_without_rows(reply));
    return result;
}
