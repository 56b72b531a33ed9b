pewter_add_unit_tests()
