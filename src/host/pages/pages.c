#include "host/pages/pages.h"

#include "base/json.h"
#include "base/text.h"

#include <sys/random.h>

SMEW_EMBEDDED(smew_chart_frame_html);
SMEW_EMBEDDED(smew_chart_page_html);

static char *nonce_new(void)
{
    guint8 bytes[18];
    if (getentropy(bytes, sizeof bytes) != 0)
        g_error("the system gave no random bytes");
    return g_base64_encode(bytes, sizeof bytes);
}

static GString *with_nonce(const char *template, const char *nonce)
{
    GString *page = g_string_new(template);
    g_string_replace(page, "{{nonce}}", nonce, 0);
    return page;
}

char *smew_chart_frame(const char *nonce)
{
    g_autofree char *fresh = nonce == NULL ? nonce_new() : NULL;
    return g_string_free(with_nonce(smew_chart_frame_html, nonce != NULL ? nonce : fresh), FALSE);
}

char *smew_chart_page(const char *code, const char *theme)
{
    g_autofree char *nonce = nonce_new();
    g_autofree char *frame = smew_chart_frame(nonce);
    g_autoptr(json_object) content = json_object_new_object();
    smew_json_set_text(content, "code", code);
    smew_json_set_text(content, "theme", theme);
    smew_json_set_text(content, "version", SMEW_VERSION);
    smew_json_set_text(content, "frame", frame);

    /* With no "<" left, nothing in it can end its script element. */
    g_auto(GStrv) pieces = g_strsplit(smew_json_print(content), "<", -1);
    g_autofree char *escaped = g_strjoinv("\\u003c", pieces);
    GString *page = with_nonce(smew_chart_page_html, nonce);
    g_string_replace(page, "{{content}}", escaped, 1);
    return g_string_free(page, FALSE);
}

char *smew_chart_app(void)
{
    return smew_chart_page(NULL, NULL);
}
