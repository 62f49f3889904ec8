#include "host/ask/model/provider.h"

const SmewProvider *const smew_providers[] = {&smew_provider_openai, &smew_provider_anthropic,
                                              NULL};

SmewBlock *smew_draft_add(SmewDraft *draft, SmewBlockKind kind, gint64 index)
{
    SmewBlock *block = g_new(SmewBlock, 1);
    *block = (SmewBlock){
        .kind = kind, .index = index, .body = g_string_new(NULL), .signature = g_string_new(NULL)};
    g_ptr_array_add(draft->blocks, block);
    return block;
}

SmewBlock *smew_draft_find(const SmewDraft *draft, gint64 index)
{
    for (guint i = draft->blocks->len; i-- > 0;) {
        SmewBlock *block = draft->blocks->pdata[i];
        if (block->index == index)
            return block;
    }
    return NULL;
}

json_object *smew_provider_arguments(const char *text)
{
    g_autoptr(json_object) parsed = text ? smew_json_parse(text, -1, 32, NULL) : NULL;
    return json_object_is_type(parsed, json_type_object) ? g_steal_pointer(&parsed)
                                                         : json_object_new_object();
}
