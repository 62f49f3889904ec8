#include "sql-worker/modules/zip.h"

__attribute__((visibility("default"))) const SmewZipModule smew_module = {
    zip_open,        zip_discard, zip_get_num_entries, zip_stat_index,
    zip_fopen_index, zip_fread,   zip_fclose,          zip_strerror,
};
