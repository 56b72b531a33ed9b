pewter_add_unit_tests(pewter_kits PkgConfig::JANSSON)
