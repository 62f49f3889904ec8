#include "sql-worker/duckdb/amounts.h"

#include "sql-worker/duckdb/values/spell.h"

enum {
    MAX_WIDTH = 38,
    WHOLE_DIGITS = 18,
    SPARE_DECIMALS = 2,
    SHORT_SCALE = SMEW_AMOUNT_LEAST_SCALE
};
enum { LONG_SCALE = SMEW_AMOUNT_MAX_DECIMALS + SPARE_DECIMALS };

SmewDecimal smew_amount_decimal(int whole_digits, int decimals)
{
    if (whole_digits + decimals > MAX_WIDTH)
        return (SmewDecimal){0};
    int scale = decimals + SPARE_DECIMALS <= SHORT_SCALE
                    ? SHORT_SCALE
                    : MAX(LONG_SCALE, decimals + SPARE_DECIMALS);
    if (whole_digits <= WHOLE_DIGITS && scale <= LONG_SCALE)
        return (SmewDecimal){WHOLE_DIGITS + scale, scale};
    return (SmewDecimal){
        MAX_WIDTH, scale <= LONG_SCALE && whole_digits + scale <= MAX_WIDTH ? scale : decimals};
}

char *smew_amount_type(int whole_digits, int decimals)
{
    SmewDecimal type = smew_amount_decimal(whole_digits, decimals);
    return type.width == 0 || decimals > SMEW_AMOUNT_MAX_DECIMALS
               ? NULL
               : g_strdup_printf("DECIMAL(%d, %d)", type.width, type.scale);
}

gboolean smew_amount_has_spare_zeros(SmewDecimal type)
{
    return type.scale >= SHORT_SCALE && type.width >= WHOLE_DIGITS + SHORT_SCALE;
}

static bool cast_to_text(duckdb_function_info info, idx_t count, duckdb_vector input,
                         duckdb_vector output)
{
    int scale = GPOINTER_TO_INT(duckdb_cast_function_get_extra_info(info));
    const duckdb_hugeint *values = duckdb_vector_get_data(input);
    uint64_t *valid = duckdb_vector_get_validity(input);
    duckdb_vector_ensure_validity_writable(output);
    uint64_t *written = duckdb_vector_get_validity(output);
    g_autoptr(GString) text = g_string_new(NULL);
    for (idx_t row = 0; row < count; row++) {
        if (!duckdb_validity_row_is_valid(valid, row)) {
            duckdb_validity_set_row_invalid(written, row);
            continue;
        }
        unsigned __int128 bits = (unsigned __int128)values[row].upper << 64 | values[row].lower;
        gboolean negative = values[row].upper < 0;
        smew_spell_amount(g_string_truncate(text, 0), negative, negative ? -bits : bits, scale);
        duckdb_vector_assign_string_element_len(output, row, text->str, text->len);
    }
    return true;
}

static void register_cast(SmewDb db, int width, int scale)
{
    duckdb_logical_type from = duckdb_create_decimal_type(width, scale);
    duckdb_logical_type to = duckdb_create_logical_type(DUCKDB_TYPE_VARCHAR);
    duckdb_cast_function cast = duckdb_create_cast_function();
    duckdb_cast_function_set_source_type(cast, from);
    duckdb_cast_function_set_target_type(cast, to);
    duckdb_cast_function_set_function(cast, cast_to_text);
    duckdb_cast_function_set_extra_info(cast, GINT_TO_POINTER(scale), NULL);
    duckdb_register_cast_function(db, cast);
    duckdb_destroy_cast_function(&cast);
    duckdb_destroy_logical_type(&to);
    duckdb_destroy_logical_type(&from);
}

void smew_amounts_register(SmewDb db)
{
    /* The engine finds a cast by its exact type, and each sum or product has another. */
    enum { MAX_SCALE = 2 * LONG_SCALE };
    for (int scale = SHORT_SCALE; scale <= MAX_SCALE; scale++)
        for (int width = MIN(WHOLE_DIGITS + scale, MAX_WIDTH); width <= MAX_WIDTH; width++)
            register_cast(db, width, scale);
    /* The engine's round() drops the spare decimals, and one rounded total in a UNION would then
     * round every row. `x * 1` has room for a carry, as from 9.99 to 10. */
    smew_db_run(db, NULL,
                "CREATE MACRO round(x) AS cast_to_type(system.main.round(x), x * 1), "
                "(x, \"precision\") AS cast_to_type(system.main.round(x, \"precision\"), x * 1)");
    /* So would these, and the median of floor(x) could never be a half. */
    smew_db_run(db, NULL,
                "CREATE MACRO trunc(x) AS cast_to_type(system.main.trunc(x), x * 1), "
                "(x, \"precision\") AS cast_to_type(system.main.trunc(x, \"precision\"), x * 1)");
    static const char *const to_whole[] = {"floor", "ceil", "ceiling"};
    /* The sum's type is DOUBLE for an integer, as the engine's own result is. */
    for (size_t i = 0; i < G_N_ELEMENTS(to_whole); i++)
        smew_db_run(db, NULL,
                    "CREATE MACRO %s(x) AS cast_to_type(system.main.%s(x), system.main.%s(x) + x)",
                    to_whole[i], to_whole[i], to_whole[i]);
}
