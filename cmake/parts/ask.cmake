# libcurl is loaded on first use, so only its headers are needed here.
pkg_check_modules(curl REQUIRED libcurl>=7.68)
target_include_directories(smew_host SYSTEM PRIVATE ${curl_INCLUDE_DIRS})
smew_embed(smew_host smew_ask_rules "${PROJECT_SOURCE_DIR}/src/host/ask/instructions.txt")

smew_add_folders(smew_doors src/doors/openbb)
smew_embed(smew_doors smew_openbb_agents "${PROJECT_SOURCE_DIR}/src/doors/openbb/agents.json")
smew_embed(smew_doors smew_openbb_rules "${PROJECT_SOURCE_DIR}/src/doors/openbb/instructions.txt")
smew_embed(smew_doors smew_openbb_tools "${PROJECT_SOURCE_DIR}/src/doors/openbb/tools.json")
