# libcurl is loaded on first use, so only its headers are needed here.
pkg_check_modules(curl REQUIRED libcurl>=7.68)
target_include_directories(smew_host SYSTEM PRIVATE ${curl_INCLUDE_DIRS})
set(ask "${PROJECT_SOURCE_DIR}/src/host/ask")
smew_embed(smew_host smew_ask_rules "${ask}/instructions.txt")
smew_embed(smew_host smew_ask_working_rules "${ask}/working.txt")
smew_embed(smew_host smew_ask_blind_rules "${ask}/blind.txt")
smew_embed(smew_host smew_ask_tools "${ask}/tools.json")
smew_embed(smew_host smew_page_sql_rules "${ask}/page/client_sql.txt")
smew_embed(smew_host smew_page_fetch_rules "${ask}/page/widget_data.txt")
smew_embed(smew_host smew_page_tools "${ask}/page/tools.json")

smew_add_folders(smew_doors src/doors/openbb)
smew_embed(smew_doors smew_openbb_agents "${PROJECT_SOURCE_DIR}/src/doors/openbb/agents.json")
