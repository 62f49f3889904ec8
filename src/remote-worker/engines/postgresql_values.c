#include "remote-worker/engines/postgresql_values.h"

#include "base/json.h"
#include <string.h>

/* From pg_type.dat. They are the same in every release. */
enum {
    PG_BOOL = 16,
    PG_BYTEA = 17,
    PG_INT8 = 20,
    PG_INT2 = 21,
    PG_INT4 = 23,
    PG_OID = 26,
    PG_JSON = 114,
    PG_FLOAT4 = 700,
    PG_FLOAT8 = 701,
    PG_BPCHAR = 1042,
    PG_DATE = 1082,
    PG_TIME = 1083,
    PG_TIMESTAMP = 1114,
    PG_TIMESTAMPTZ = 1184,
    PG_INTERVAL = 1186,
    PG_TIMETZ = 1266,
    PG_NUMERIC = 1700,
    PG_UUID = 2950,
    PG_JSONB = 3802,
};

enum { MAX_DIGITS = 38, LEAST_ROUNDED_SCALE = 20, UNSEEN_SCALE = 10, MODIFIER_HEADER = 4 };

static const struct {
    guint oid;
    const char *type;
} types[] = {
    {PG_BOOL, "BOOLEAN"},        {PG_BYTEA, "BLOB"},
    {PG_INT8, "BIGINT"},         {PG_INT2, "SMALLINT"},
    {PG_INT4, "INTEGER"},        {PG_OID, "UINTEGER"},
    {PG_JSON, "JSON"},           {PG_JSONB, "JSON"},
    {PG_FLOAT4, "FLOAT"},        {PG_FLOAT8, "DOUBLE"},
    {PG_DATE, "DATE"},           {PG_TIME, "TIME"},
    {PG_TIMESTAMP, "TIMESTAMP"}, {PG_TIMESTAMPTZ, "TIMESTAMP WITH TIME ZONE"},
    {PG_INTERVAL, "INTERVAL"},   {PG_TIMETZ, "TIME WITH TIME ZONE"},
    {PG_UUID, "UUID"},
};

static void measure_number(SmewPgColumn *column, const char *text)
{
    text += *text == '-';
    column->is_not_finite |= !g_ascii_isdigit(*text);
    text += *text == '0';
    const char *point = strchrnul(text, '.');
    column->whole_digits = MAX(column->whole_digits, (int)(point - text));
    column->scale = MAX(column->scale, *point ? (int)strlen(point + 1) : 0);
    column->has_values = TRUE;
}

/* P1Y-2M3DT4H5M6.5S, in which each part has its own sign. */
static void spell_interval(const char *text, GString *out)
{
    static const char *const units[] = {"years", "months", "days", "hours", "minutes", "seconds"};
    static const char letters[] = "YMDHMS";
    const char *from = letters;
    for (text += *text == 'P'; *text != '\0'; text++) {
        size_t length = strspn(text, "-.0123456789");
        const char *letter = text[length] ? strchr(from, text[length]) : NULL;
        if (*text == 'T') {
            from = strchr(letters, 'H');
        } else if (letter == NULL) {
            g_string_append(out, text);
            return;
        } else {
            g_string_append_printf(out, "%.*s %s ", (int)length, text, units[letter - letters]);
            text += length;
        }
    }
}

static void spell_scalar(SmewPgColumn *column, const char *text, GString *out)
{
    size_t length = strlen(text);
    gboolean is_dated =
        column->oid == PG_DATE || column->oid == PG_TIMESTAMP || column->oid == PG_TIMESTAMPTZ;
    if (column->oid == PG_NUMERIC)
        measure_number(column, text);
    while (column->oid == PG_BPCHAR && column->trims && length > 0 && text[length - 1] == ' ')
        length--;
    if (column->oid == PG_INTERVAL) {
        spell_interval(text, out);
    } else if (column->oid == PG_BYTEA) {
        for (size_t i = strlen("\\x"); i + 1 < length; i += 2)
            g_string_append_len(g_string_append(out, "\\x"), text + i, 2);
    } else if (is_dated && g_str_has_suffix(text, " BC")) {
        int day = (int)strcspn(text, " ");
        g_string_append_printf(out, "%.*s (BC)%.*s", day, text, (int)(length - strlen(" BC")) - day,
                               text + day);
    } else {
        g_string_append_len(out, text, (gssize)length);
    }
}

/* Gives where the element ends. */
static const char *spell_element(SmewPgColumn *column, const char *at, GString *out)
{
    g_autoptr(GString) element = g_string_new(NULL), spelled = g_string_new(NULL);
    gboolean is_quoted = *at == '"';
    for (at += is_quoted; *at != '\0' && (is_quoted ? *at != '"' : *at != ',' && *at != '}'); at++)
        g_string_append_c(element, *at == '\\' && at[1] != '\0' ? *++at : *at);
    if (!is_quoted && g_str_equal(element->str, "NULL")) {
        g_string_append(out, "null");
    } else if (column->oid == PG_JSON || column->oid == PG_JSONB) {
        g_string_append(out, element->str);
    } else {
        spell_scalar(column, element->str, spelled);
        smew_json_append_string(out, spelled->str, spelled->len);
    }
    return at + (is_quoted && *at != '\0');
}

/* {{1,2},{3,NULL}}, perhaps after its bounds, as in [0:1]= */
static void spell_array(SmewPgColumn *column, const char *at, GString *out)
{
    at = strchrnul(at, '{');
    int depth = (int)strspn(at, "{");
    if (!g_str_equal(at, "{}")) {
        column->is_ragged |= column->depth != 0 && column->depth != depth;
        column->depth = depth;
    }
    while (*at != '\0') {
        if (strchr("{},", *at) == NULL) {
            at = spell_element(column, at, out);
            continue;
        }
        g_string_append_c(out, *at == '{' ? '[' : *at == '}' ? ']' : ',');
        at++;
    }
}

void smew_pg_spell(SmewPgColumn *column, const char *text, GString *out)
{
    (column->is_array ? spell_array : spell_scalar)(column, text, out);
}

/* Text keeps the digits that no DECIMAL can. */
static char *number_type(const SmewPgColumn *column)
{
    int declared = column->modifier < MODIFIER_HEADER ? 0 : column->modifier - MODIFIER_HEADER;
    int digits = declared >> 16, scale = declared & 0xffff;
    int room = MAX_DIGITS - column->whole_digits;
    if (column->is_not_finite)
        return g_strdup("VARCHAR");
    if (digits > 0 && digits <= MAX_DIGITS && scale <= digits)
        return g_strdup_printf("DECIMAL(%d,%d)", digits, scale);
    if (column->scale > room && (!column->is_computed || room < LEAST_ROUNDED_SCALE))
        return g_strdup("VARCHAR");
    return g_strdup_printf("DECIMAL(%d,%d)", MAX_DIGITS,
                           column->has_values ? MIN(column->scale, room) : UNSEEN_SCALE);
}

char *smew_pg_type(const SmewPgColumn *column)
{
    if (column->is_ragged)
        return g_strdup("JSON");
    g_autofree char *number = column->oid == PG_NUMERIC ? number_type(column) : NULL;
    GString *type = g_string_new(number ? number : "VARCHAR");
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (types[i].oid == column->oid)
            g_string_assign(type, types[i].type);
    for (int i = 0; column->is_array && i < MAX(column->depth, 1); i++)
        g_string_append(type, "[]");
    return g_string_free(type, FALSE);
}
