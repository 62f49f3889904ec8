#include "sql-worker/modules/xlsx.h"

__attribute__((visibility("default"))) const SmewXlsxModule smew_module = {
    .new_book = workbook_new_opt,
    .add_sheet = workbook_add_worksheet,
    .add_format = workbook_add_format,
    .close = workbook_close,
    .discard = lxw_workbook_free,
    .set_bold = format_set_bold,
    .set_number_format = format_set_num_format,
    .set_column = worksheet_set_column,
    .freeze = worksheet_freeze_panes,
    .write_text = worksheet_write_string,
    .write_number = worksheet_write_number,
    .write_boolean = worksheet_write_boolean,
    .describe = lxw_strerror,
};
