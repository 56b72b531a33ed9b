if(PEWTER_CPU)
    add_test(NAME msl/programs
             COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/compare.py $<TARGET_FILE:pewter>
                     ${CMAKE_CURRENT_BINARY_DIR})
    set_tests_properties(msl/programs PROPERTIES TIMEOUT 600 ENVIRONMENT PEWTER_CACHE=off)
    pewter_run_on_machine_code(msl/programs)
endif()
