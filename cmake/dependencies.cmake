find_package(PkgConfig REQUIRED)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0>=2.74)
pkg_check_modules(jsonc REQUIRED IMPORTED_TARGET json-c)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)

# The build folder mirrors an installation: the workers and the engine sit in lib/smew.
set(SMEW_PRIVATE_DIR "${PROJECT_BINARY_DIR}/lib/smew")
set(SMEW_DUCKDB "${SMEW_DEPS}/duckdb-2.0.0")
file(MAKE_DIRECTORY "${SMEW_PRIVATE_DIR}")
file(CREATE_LINK "${SMEW_DUCKDB}/libduckdb.so" "${SMEW_PRIVATE_DIR}/libduckdb.so" COPY_ON_ERROR)
add_library(duckdb SHARED IMPORTED)
set_target_properties(duckdb PROPERTIES
    IMPORTED_LOCATION "${SMEW_PRIVATE_DIR}/libduckdb.so"
    INTERFACE_INCLUDE_DIRECTORIES "${SMEW_DUCKDB}")
