/* spell.h: numbers and times as text. Each function appends to `out`. */
#pragma once
#include "sql-worker/duckdb/rows.h"

void smew_spell_digits(GString *out, guint64 value, int min_digits);

/* `unscaled` / 10^scale, with every digit. */
SmewValueKind smew_spell_decimal(GString *out, gboolean negative, unsigned __int128 unscaled,
                                 int scale);

/* The same, without the zeros that follow the first decimal. */
SmewValueKind smew_spell_amount(GString *out, gboolean negative, unsigned __int128 unscaled,
                                int scale);

/* The fewest digits that read back as the same double, or float. */
SmewValueKind smew_spell_real(GString *out, double value, gboolean is_float);

void smew_spell_date(GString *out, gint32 days);

/* `ticks` since midnight, or since 1970, at `per_second` a second. */
void smew_spell_time(GString *out, gint64 ticks, gint64 per_second);
void smew_spell_timestamp(GString *out, gint64 ticks, gint64 per_second);

/* In the local time zone, with its offset. */
void smew_spell_instant(GString *out, gint64 micros);
void smew_spell_offset(GString *out, int seconds);
void smew_spell_interval(GString *out, duckdb_interval interval);
