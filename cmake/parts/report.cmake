# Reports and workbooks: the smew-report worker.
find_library(XLSXWRITER_LIBRARY xlsxwriter REQUIRED)
pkg_check_modules(cmark REQUIRED IMPORTED_TARGET libcmark-gfm)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)

add_library(smew_report STATIC)
smew_add_folders(smew_report src/report-worker)
smew_embed(smew_report smew_report_style "${PROJECT_SOURCE_DIR}/src/report-worker/report.css")
target_link_libraries(smew_report PUBLIC
    smew_sandbox PkgConfig::cmark PkgConfig::yaml ${XLSXWRITER_LIBRARY})

add_executable(smew-report src/report-worker/main.c)
target_compile_options(smew-report PRIVATE -Wall -Wextra -Werror)
target_link_libraries(smew-report PRIVATE smew_report)
set_target_properties(smew-report PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${SMEW_PRIVATE_DIR}")
add_dependencies(smew_host smew-report)
