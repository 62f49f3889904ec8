#include "remote-worker/engines/trino_values.h"

#include "base/text.h"
#include "base/words.h"

enum { MAX_DEPTH = 32, MICRO_DIGITS = 6, NANO_DIGITS = 9 };

typedef enum { PLAIN, PADDED, BYTES, INSTANT, MONTHS, SECONDS, JSON, ARRAY, MAP, ROW } Form;

struct SmewTrinoType {
    Form form;
    GString *name;
    char *field;      /* its name in a row */
    GPtrArray *parts; /* of SmewTrinoType */
};

static const struct {
    const char *word, *name;
    Form form;
} simple_types[] = {
    {" boolean ", "BOOLEAN", PLAIN},   {" tinyint ", "TINYINT", PLAIN},
    {" smallint ", "SMALLINT", PLAIN}, {" integer ", "INTEGER", PLAIN},
    {" bigint ", "BIGINT", PLAIN},     {" real ", "FLOAT", PLAIN},
    {" double ", "DOUBLE", PLAIN},     {" date ", "DATE", PLAIN},
    {" uuid ", "UUID", PLAIN},         {" json ", "JSON", JSON},
    {" varbinary ", "BLOB", BYTES},
};

void smew_trino_type_free(SmewTrinoType *type)
{
    g_string_free(type->name, TRUE);
    g_free(type->field);
    g_ptr_array_unref(type->parts);
    g_free(type);
}

const char *smew_trino_type_name(const SmewTrinoType *type)
{
    return type->name->str;
}

static SmewTrinoType *part(const SmewTrinoType *type, size_t index)
{
    return type->parts->pdata[index];
}

static SmewTrinoType *parse(const SmewWord *word, gboolean trims);

/* A row's field may have no name. DuckDB needs one, and takes none twice. */
static void add_part(SmewTrinoType *type, const SmewWord *word, gboolean trims)
{
    /* With a comma for a name, what follows it would be parsed twice at each depth. */
    gboolean is_named = type->form == ROW && *word->start != ',' && word[1].depth == word->depth &&
                        !smew_word_is(word + 1, " , ( with day year ");
    SmewTrinoType *added = parse(word + is_named, trims);
    added->field = is_named ? smew_word_name(word) : NULL;
    for (guint i = 0; added->field != NULL && i < type->parts->len; i++)
        if (g_ascii_strcasecmp(part(type, i)->field, added->field) == 0)
            g_clear_pointer(&added->field, g_free);
    if (added->field == NULL)
        added->field = g_strdup_printf("field%u", type->parts->len);
    g_ptr_array_add(type->parts, added);
}

static void parse_nested(SmewTrinoType *type, const SmewWord *open, gboolean trims)
{
    for (const SmewWord *word = open + 1; word->depth > open->depth; word++)
        if (word == open + 1 || (word[-1].depth == open->depth + 1 && *word[-1].start == ','))
            add_part(type, word, trims);
    guint count = type->parts->len;
    if (type->form == ARRAY && count == 1) {
        g_string_printf(type->name, "%s[]", part(type, 0)->name->str);
    } else if (type->form == MAP && count == 2 && part(type, 0)->parts->len == 0) {
        g_string_printf(type->name, "MAP(%s, %s)", part(type, 0)->name->str,
                        part(type, 1)->name->str);
    } else if (type->form == ROW && count > 0) {
        g_string_assign(type->name, "STRUCT(");
        for (guint i = 0; i < count; i++) {
            g_autofree char *field = smew_sql_name(part(type, i)->field);
            g_string_append_printf(type->name, "%s %s%s", field, part(type, i)->name->str,
                                   i + 1 < count ? ", " : ")");
        }
    } else {
        type->form = PLAIN;
    }
}

/* With more digits than DuckDB's types keep, it stays text. */
static void parse_time(SmewTrinoType *type, const SmewWord *word)
{
    gboolean has_digits = smew_word_is(word + 1, " ( "), is_time = smew_word_is(word, " time ");
    long digits = has_digits ? strtol(word[1].end, NULL, 10) : 0;
    const SmewWord *last = has_digits ? smew_word_closer(word + 1) : word;
    gboolean is_zoned = last->depth >= 0 && smew_word_is(last + 1, " with ");
    if (digits <= MICRO_DIGITS) {
        g_string_printf(type->name, "%s%s", is_time ? "TIME" : "TIMESTAMP",
                        is_zoned ? " WITH TIME ZONE" : "");
        type->form = is_zoned && !is_time ? INSTANT : PLAIN;
    } else if (digits <= NANO_DIGITS && !is_zoned && !is_time) {
        g_string_assign(type->name, "TIMESTAMP_NS");
    }
}

static SmewTrinoType *parse(const SmewWord *word, gboolean trims)
{
    SmewTrinoType *type = g_new(SmewTrinoType, 1);
    *type = (SmewTrinoType){PLAIN, g_string_new("VARCHAR"), NULL,
                            g_ptr_array_new_with_free_func((GDestroyNotify)smew_trino_type_free)};
    for (size_t i = 0; i < G_N_ELEMENTS(simple_types); i++) {
        if (smew_word_is(word, simple_types[i].word)) {
            g_string_assign(type->name, simple_types[i].name);
            type->form = simple_types[i].form;
        }
    }
    if (smew_word_is(word, " array map row ") && smew_word_is(word + 1, " ( ") &&
        word->depth < MAX_DEPTH) {
        type->form = smew_word_is(word, " array ") ? ARRAY
                     : smew_word_is(word, " map ") ? MAP
                                                   : ROW;
        parse_nested(type, word + 1, trims);
    } else if (smew_word_is(word, " time timestamp ")) {
        parse_time(type, word);
    } else if (smew_word_is(word, " interval ")) {
        g_string_assign(type->name, "INTERVAL");
        type->form = smew_word_is(word + 1, " year ") ? MONTHS : SECONDS;
    } else if (smew_word_is(word, " decimal ") && smew_word_is(word + 1, " ( ")) {
        char *rest = NULL;
        long digits = strtol(word[1].end, &rest, 10);
        g_string_printf(type->name, "DECIMAL(%ld,%ld)", digits,
                        *rest == ',' ? strtol(rest + 1, NULL, 10) : 0);
    } else if (smew_word_is(word, " char ") && trims) {
        type->form = PADDED;
    }
    return type;
}

SmewTrinoType *smew_trino_type_new(const char *name, gboolean trims)
{
    g_autoptr(GArray) words = smew_words_cut(name);
    return parse((SmewWord *)words->data, trims);
}

/* "2025-03-30 10:00:00.123 Europe/Berlin", or with an offset there, gets the zone's offset. */
static void spell_instant(const char *text, GString *out)
{
    static GTimeZone *zone;
    const char *gap = strrchr(text, ' ');
    if (gap != NULL && (zone == NULL || !g_str_equal(g_time_zone_get_identifier(zone), gap + 1))) {
        g_clear_pointer(&zone, g_time_zone_unref);
        zone = gap[1] != '/' && !strchr(gap, '.') ? g_time_zone_new_identifier(gap + 1) : NULL;
    }
    g_autofree char *local = gap ? g_strndup(text, gap - text) : NULL;
    g_autoptr(GDateTime) time = local && zone ? g_date_time_new_from_iso8601(local, zone) : NULL;
    g_autofree char *offset = time ? g_date_time_format(time, "%:::z") : NULL;
    g_string_append(g_string_append(out, offset ? local : text), offset ? offset : "");
}

/* "-1-2" is years and months, and "-3 04:05:06.789" days and a time. The sign covers all of it. */
static void spell_interval(Form form, const char *text, GString *out)
{
    const char *sign = *text == '-' ? "-" : "";
    text += strlen(sign);
    int first = (int)strcspn(text, "- ");
    g_string_append_printf(out, form == MONTHS ? "%s%.*s years %s%s months" : "%s%.*s days %s%s",
                           sign, first, text, sign, text + first + (text[first] != '\0'));
}

static void spell_member(const SmewTrinoType *type, json_object *value, GString *out)
{
    if (value == NULL) {
        g_string_append(out, "null");
    } else if (type->form >= JSON) {
        smew_trino_spell(type, value, out);
    } else {
        g_autoptr(GString) text = g_string_new(NULL);
        smew_trino_spell(type, value, text);
        smew_json_append_string(out, text->str, text->len);
    }
}

static void spell_list(const SmewTrinoType *type, json_object *list, GString *out)
{
    gboolean is_row = type->form == ROW;
    g_string_append_c(out, is_row ? '{' : '[');
    for (size_t i = 0; i < (is_row ? type->parts->len : smew_json_length(list)); i++) {
        const SmewTrinoType *member = part(type, is_row ? i : 0);
        g_string_append(out, i > 0 ? "," : "");
        if (is_row) {
            smew_json_append_string(out, member->field, strlen(member->field));
            g_string_append_c(out, ':');
        }
        spell_member(member, smew_json_at(list, i), out);
    }
    g_string_append_c(out, is_row ? '}' : ']');
}

static void spell_map(const SmewTrinoType *type, json_object *map, GString *out)
{
    const char *comma = "";
    g_string_append_c(out, '{');
    json_object_object_foreach (map, key, value) {
        g_autoptr(json_object) text = json_object_new_string(key);
        spell_member(part(type, 0), text, g_string_append(out, comma));
        spell_member(part(type, 1), value, g_string_append_c(out, ':'));
        comma = ",";
    }
    g_string_append_c(out, '}');
}

void smew_trino_spell(const SmewTrinoType *type, json_object *value, GString *out)
{
    if (type->form == ARRAY || type->form == ROW)
        return spell_list(type, value, out);
    if (type->form == MAP && json_object_is_type(value, json_type_object))
        return spell_map(type, value, out);
    const char *text = json_object_get_string(value);
    size_t length = json_object_is_type(value, json_type_string)
                        ? (size_t)json_object_get_string_len(value)
                        : strlen(text);
    while (type->form == PADDED && length > 0 && text[length - 1] == ' ')
        length--;
    if (type->form == BYTES) {
        g_autofree guchar *bytes = g_base64_decode(text, &length);
        for (size_t i = 0; i < length; i++)
            g_string_append_printf(out, "\\x%02X", bytes[i]);
    } else if (type->form == INSTANT) {
        spell_instant(text, out);
    } else if (type->form == MONTHS || type->form == SECONDS) {
        spell_interval(type->form, text, out);
    } else {
        g_string_append_len(out, text, (gssize)length);
    }
}
