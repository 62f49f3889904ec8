# The console: its routes, and the page that they serve.
set(from "${PROJECT_SOURCE_DIR}/web/console")
set(made "${PROJECT_BINARY_DIR}/console")

file(GLOB_RECURSE console_inputs CONFIGURE_DEPENDS web/console/* web/shared/* web/licences.mjs)
add_custom_command(OUTPUT "${made}/console.js" "${made}/console.css" "${made}/board.js" "${made}/licences.txt"
    COMMAND "${SMEW_NODE}" "${from}/bundle.mjs" "${made}"
    DEPENDS ${console_inputs} VERBATIM)

smew_add_folders(smew_doors src/doors/console)
smew_embed(smew_doors smew_console_html "${from}/index.html")
smew_embed(smew_doors smew_console_icon "${from}/icon.svg")
smew_embed(smew_doors smew_console_js "${made}/console.js")
smew_embed(smew_doors smew_console_css "${made}/console.css")
smew_embed(smew_doors smew_console_board_html "${from}/board/saved.html")
smew_embed(smew_doors smew_console_board_js "${made}/board.js")
