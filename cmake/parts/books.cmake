# libzip brings OpenSSL with it, so the worker loads it through a module when it meets a workbook.
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
add_library(smew-zip MODULE src/sql-worker/modules/zip.c)
target_include_directories(smew-zip PRIVATE src)
target_compile_options(smew-zip PRIVATE -Wall -Wextra -Werror)
target_link_libraries(smew-zip PRIVATE PkgConfig::zip)
set_target_properties(smew-zip PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${SMEW_PRIVATE_DIR}")

target_link_libraries(smew_worker PUBLIC ${CMAKE_DL_LIBS})
add_dependencies(smew_worker smew-zip)
