pkg_check_modules(YAML REQUIRED yaml-0.1)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
find_package(ZLIB REQUIRED)
pewter_add_sources(pewter_kits)
pewter_embed(pewter_kits job_page_files inspect/page/*.html inspect/page/*.css inspect/page/*.js)
target_include_directories(pewter_kits SYSTEM PRIVATE ${YAML_INCLUDE_DIRS} ${JANSSON_INCLUDE_DIRS})
target_link_libraries(pewter_kits PRIVATE ${YAML_LINK_LIBRARIES} ${JANSSON_LINK_LIBRARIES}
                      ${ZLIB_LIBRARIES})
