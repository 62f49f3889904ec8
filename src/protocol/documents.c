#include "protocol/documents.h"

const SmewShape smew_shape_column[] = {
    {SMEW_FIELD("name", TEXT), .required = TRUE},
    {SMEW_FIELD("type", TEXT), .required = TRUE},
    {0},
};

const SmewShape smew_shape_table[] = {
    {SMEW_OBJECTS("schema", smew_shape_column), .required = TRUE},
    {SMEW_FIELD("rows", ANY), .is_list = TRUE, .required = TRUE},
    {SMEW_FIELD("row_count", INT)},
    {SMEW_FIELD("truncated", BOOL)},
    {SMEW_FIELD("total_rows_available", INT), .nullable = TRUE},
    {SMEW_FIELD("cell_truncated", BOOL)},
    {0},
};

const SmewShape smew_shape_note[] = {
    {SMEW_FIELD("code", TEXT), .required = TRUE},
    {SMEW_FIELD("level", TEXT)},
    {SMEW_FIELD("message", TEXT), .required = TRUE},
    {0},
};
