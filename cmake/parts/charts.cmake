# Charts: the smew-draw worker, the browser frame, and the plugin that stores artifacts.
set(made "${PROJECT_BINARY_DIR}/chart")

# Without quickjs-libc.c, so scripts get no files or processes.
set(quickjs_sources quickjs.c dtoa.c libregexp.c libunicode.c cutils.c)
file(REAL_PATH "${SMEW_DEPS}/quickjs" quickjs_dir)
list(TRANSFORM quickjs_sources PREPEND "${quickjs_dir}/")
add_library(quickjs STATIC ${quickjs_sources})
target_compile_definitions(quickjs PRIVATE CONFIG_VERSION="2025-04-26")
target_compile_options(quickjs PRIVATE -O2 -g0 -fwrapv -fno-sanitize=all -w)
target_include_directories(quickjs SYSTEM PUBLIC "${quickjs_dir}")
target_link_libraries(quickjs PUBLIC m)

find_program(SMEW_NODE node REQUIRED)
file(GLOB_RECURSE chart_scripts CONFIGURE_DEPENDS web/draw/* web/frame/* web/shared/* web/licences.mjs)
add_custom_command(
    OUTPUT "${made}/draw.js" "${made}/frame.html" "${made}/page.html" "${made}/licences.txt"
    COMMAND "${SMEW_NODE}" "${PROJECT_SOURCE_DIR}/web/frame/bundle.mjs" "${made}"
    DEPENDS ${chart_scripts} VERBATIM)
add_custom_target(chart-scripts DEPENDS "${made}/draw.js")

add_executable(draw-compile src/draw-worker/build/compile.c)
target_link_libraries(draw-compile PRIVATE quickjs PkgConfig::glib)
add_custom_command(OUTPUT "${made}/draw.bytecode"
    COMMAND draw-compile "${made}/draw.js" "${made}/draw.bytecode"
    DEPENDS draw-compile "${made}/draw.js" VERBATIM)

pkg_check_modules(freetype REQUIRED IMPORTED_TARGET freetype2)
foreach(weight Regular Bold)
    find_file(SMEW_FONT_${weight} LiberationSans-${weight}.ttf REQUIRED PATHS /usr/share/fonts
              PATH_SUFFIXES truetype/liberation liberation liberation-sans)
endforeach()
add_executable(draw-measure src/draw-worker/build/measure.c)
target_include_directories(draw-measure PRIVATE src)
target_link_libraries(draw-measure PRIVATE PkgConfig::freetype PkgConfig::glib)
add_custom_command(OUTPUT "${made}/widths"
    COMMAND draw-measure "${SMEW_FONT_Regular}" "${SMEW_FONT_Bold}" "${made}/widths"
    DEPENDS draw-measure "${made}/draw.js" VERBATIM)

# Only librsvg's headers: it is loaded when a PNG is asked for.
pkg_check_modules(rsvg REQUIRED librsvg-2.0>=2.52)
add_executable(smew-draw src/draw-worker/main.c)
smew_add_folders(smew-draw src/draw-worker)
smew_embed(smew-draw smew_draw_bytecode "${made}/draw.bytecode")
smew_embed(smew-draw smew_draw_widths "${made}/widths")
target_include_directories(smew-draw SYSTEM PRIVATE ${rsvg_INCLUDE_DIRS})
target_link_libraries(smew-draw PRIVATE smew_sandbox quickjs ${CMAKE_DL_LIBS})
set_target_properties(smew-draw PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${SMEW_PRIVATE_DIR}")
add_dependencies(smew-draw chart-scripts)

smew_embed(smew_host smew_chart_frame_html "${made}/frame.html")
smew_embed(smew_host smew_chart_page_html "${made}/page.html")
add_dependencies(smew_host chart-scripts smew-draw)

if(SMEW_TESTS)
    enable_testing()
    add_executable(goal_test examples/plugin/goal_test.c examples/plugin/goal.c)
    target_include_directories(goal_test PRIVATE include)
    target_compile_options(goal_test PRIVATE -Wall -Wextra -Werror -UNDEBUG)
    target_link_libraries(goal_test PRIVATE PkgConfig::jsonc)
    add_test(NAME goal_test COMMAND goal_test)
endif()
