// Reads the choice of engine from PEWTER_TIER.
#include "cpu/tier/tier.h"

#include <stdlib.h>
#include <string.h>

bool cpu_tier_choose(const pw_device_descriptor *options, enum cpu_tier *tier, pw_error *error) {
    static const char *const names[] = {[CPU_TIER_AUTO] = "auto",
                                        [CPU_TIER_INTERPRET] = "interpret",
                                        [CPU_TIER_COMPILE] = "compile"};
    const char *wanted = getenv("PEWTER_TIER");
    wanted = wanted && *wanted ? wanted : names[CPU_TIER_AUTO];
    for (enum cpu_tier named = 0; named < COUNT_OF(names); named++) {
        if (strcmp(wanted, names[named]) == 0) {
            bool waits = named == CPU_TIER_AUTO && options->waits_for_machine_code;
            *tier = waits ? CPU_TIER_COMPILE_IF_POSSIBLE : named;
            return true;
        }
    }
    return error_set(error, RULE_UNKNOWN_TIER,
                     "PEWTER_TIER is '%s', but can only be auto, interpret or compile", wanted);
}
