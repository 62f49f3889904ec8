# What is installed, and the two packages of it. The program finds lib/smew from its own place, so
# these folders are fixed, and any prefix works.
set(made "${PROJECT_BINARY_DIR}/package")

file(CONFIGURE OUTPUT "${made}/duckdb.txt" CONTENT "\n== DuckDB, DuckDB-WASM\n\n")
file(CONFIGURE OUTPUT "${made}/quickjs.txt" CONTENT "\n== QuickJS\n\n")
set(notices LICENSE packaging/notices.txt
    "${made}/duckdb.txt" "${SMEW_DUCKDB}/LICENSE"
    "${made}/quickjs.txt" "${SMEW_DEPS}/quickjs/LICENSE")
foreach(bundle chart console dashboard)
    list(APPEND notices "${PROJECT_BINARY_DIR}/${bundle}/licences.txt")
endforeach()
add_custom_command(OUTPUT "${made}/copyright" COMMAND cat ${notices} > "${made}/copyright"
    DEPENDS ${notices} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM)
add_custom_target(notices ALL DEPENDS "${made}/copyright")
add_dependencies(notices smew dashboard)

configure_file(packaging/smew.pc.in "${made}/smew.pc" @ONLY)

install(TARGETS smew DESTINATION bin)
install(TARGETS libsmew DESTINATION lib)
install(TARGETS smew-worker smew-snapshot smew-draw smew-zip smew-report DESTINATION lib/smew)
install(FILES "${SMEW_DUCKDB}/libduckdb.so" DESTINATION lib/smew)
install(DIRECTORY "${SMEW_PRIVATE_DIR}/dashboard" DESTINATION lib/smew)
install(FILES "${made}/smew.pc" DESTINATION lib/pkgconfig)
install(DIRECTORY include "${PROJECT_BINARY_DIR}/share" DESTINATION .)
install(FILES "${made}/copyright" DESTINATION share/doc/smew)
# Not share/smew: with the prefix ~/.local, that is where the user's state is.
install(DIRECTORY docs skills DESTINATION share/doc/smew)
install(DIRECTORY examples DESTINATION share/doc/smew PATTERN dashboard EXCLUDE)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "smew-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The smew authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "local-first data analyst for people and AI agents")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "smew answers SQL and plain questions about the data files on your own disk.
It has a command line, an MCP server, a web console and a C library.")
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What dpkg-shlibdeps cannot see: the libraries loaded by dlopen, and what they need to work.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libcurl4 (>= 7.68), ca-certificates, librsvg2-2 (>= 2.52), fonts-liberation, libmicrohttpd12, tzdata")
include(CPack)
