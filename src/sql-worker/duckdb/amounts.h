/* amounts.h: the types that hold amounts exactly.
 *
 * The engine's DECIMAL rounds a median to its scale, and a CASE or UNION of sums to the smaller of
 * their scales; and with 18 digits or fewer, a product overflows early. So amounts share a few
 * wide types that have decimals to spare, and the spare zeros are not printed. */
#pragma once
#include "sql-worker/duckdb/db.h"

enum { SMEW_AMOUNT_MAX_DECIMALS = 8, SMEW_AMOUNT_LEAST_SCALE = 6 };

typedef struct {
    int width, scale;
} SmewDecimal;

/* For values with up to that many digits before the point and after. Width 0 if none holds them. */
SmewDecimal smew_amount_decimal(int whole_digits, int decimals);

/* Its name, owned; NULL for more than SMEW_AMOUNT_MAX_DECIMALS, as measurements have, or none. */
char *smew_amount_type(int whole_digits, int decimals);

/* Whether it is an amount's type, or that of their sum or product. */
gboolean smew_amount_has_spare_zeros(SmewDecimal type);

/* Makes a cast to text leave those zeros out too, and round(), floor() and their like keep them.
 * Once for the database. */
void smew_amounts_register(SmewDb db);
