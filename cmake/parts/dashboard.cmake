# The example dashboard. With its 34 MB engine it is a folder in lib/smew, and not embedded.
set(made "${PROJECT_BINARY_DIR}/dashboard")
file(MAKE_DIRECTORY "${made}")

file(GLOB_RECURSE dashboard_inputs CONFIGURE_DEPENDS examples/dashboard/* web/client-sql/src/*)
add_custom_command(OUTPUT "${made}/licences.txt" "${SMEW_PRIVATE_DIR}/dashboard/main.js"
    COMMAND "${SMEW_NODE}" "${PROJECT_SOURCE_DIR}/examples/dashboard/bundle.mjs"
            "${SMEW_PRIVATE_DIR}/dashboard" "${made}/licences.txt"
    DEPENDS ${dashboard_inputs} web/licences.mjs package-lock.json VERBATIM)
add_custom_target(dashboard ALL DEPENDS "${made}/licences.txt")

smew_add_folders(smew_doors src/doors/dashboard)
