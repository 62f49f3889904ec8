# Only its headers: it is loaded by `smew serve`.
pkg_check_modules(microhttpd REQUIRED libmicrohttpd>=0.9.71)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)

# The ways in: the command line, MCP and HTTP. Parts add their commands and routes to it.
add_library(smew_doors STATIC)
smew_add_folders(smew_doors src/doors/cli src/doors/mcp src/doors/http)
target_link_libraries(smew_doors PUBLIC "$<LINK_LIBRARY:WHOLE_ARCHIVE,smew_host>" PkgConfig::libedit)
smew_embed(smew_doors smew_skill_exploring "${PROJECT_SOURCE_DIR}/skills/exploring-a-dataset/SKILL.md")
smew_embed(smew_doors smew_skill_charting "${PROJECT_SOURCE_DIR}/skills/building-a-chart/SKILL.md")

add_executable(smew src/doors/cli/main.c)
target_compile_options(smew PRIVATE -Wall -Wextra -Werror)
target_link_libraries(smew PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,smew_doors>")
