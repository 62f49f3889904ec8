/* xlsx.h: the calls of libxlsxwriter that lib/smew/smew-xlsx.so hands to the worker, as
 * `smew_module`. */
#pragma once
#include <xlsxwriter.h>

typedef struct {
    __typeof__(workbook_new_opt) *new_book;
    __typeof__(workbook_add_worksheet) *add_sheet;
    __typeof__(workbook_add_format) *add_format;
    __typeof__(workbook_close) *close;
    __typeof__(lxw_workbook_free) *discard;
    __typeof__(format_set_bold) *set_bold;
    __typeof__(format_set_num_format) *set_number_format;
    __typeof__(worksheet_set_column) *set_column;
    __typeof__(worksheet_freeze_panes) *freeze;
    __typeof__(worksheet_write_string) *write_text;
    __typeof__(worksheet_write_number) *write_number;
    __typeof__(worksheet_write_boolean) *write_boolean;
    __typeof__(lxw_strerror) *describe;
} SmewXlsxModule;
