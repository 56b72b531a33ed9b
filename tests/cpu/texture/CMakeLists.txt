pewter_add_unit_tests()
pewter_test_each_engine(cpu/texture/anisotropy pewter run ${CMAKE_CURRENT_SOURCE_DIR}/anisotropy.yaml)
