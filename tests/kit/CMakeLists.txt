add_library(test_kit STATIC kit.c)
target_include_directories(test_kit PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_kit PUBLIC pewter_kits PkgConfig::CMOCKA)
