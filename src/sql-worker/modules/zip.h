/* zip.h: the calls of libzip that lib/smew/smew-zip.so hands to the worker, as `smew_module`. */
#pragma once
#include <zip.h>

typedef struct {
    __typeof__(zip_open) *open;
    __typeof__(zip_discard) *discard;
    __typeof__(zip_get_num_entries) *count;
    __typeof__(zip_stat_index) *stat;
    __typeof__(zip_fopen_index) *open_entry;
    __typeof__(zip_fread) *read_entry;
    __typeof__(zip_fclose) *close_entry;
    __typeof__(zip_strerror) *describe;
} SmewZipModule;
