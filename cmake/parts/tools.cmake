# libxlsxwriter brings OpenSSL with it, so the worker loads it through a module, for an xlsx export.
find_library(XLSXWRITER_LIBRARY xlsxwriter REQUIRED)
add_library(smew-xlsx MODULE src/sql-worker/modules/xlsx.c)
target_include_directories(smew-xlsx PRIVATE src)
target_compile_options(smew-xlsx PRIVATE -Wall -Wextra -Werror)
target_link_libraries(smew-xlsx PRIVATE ${XLSXWRITER_LIBRARY})
set_target_properties(smew-xlsx PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${SMEW_PRIVATE_DIR}")

target_link_libraries(smew_worker PUBLIC ${CMAKE_DL_LIBS})
add_dependencies(smew_worker smew-xlsx)
