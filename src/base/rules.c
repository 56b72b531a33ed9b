// Looks up a rule's public name and its status.
#include "base/rules.h"

#define ROW(identifier, name, status) [RULE_##identifier] = {name, PW_STATUS_##status},
#define API_ROW(identifier, name, status, ...) [RULE_##identifier] = {name, PW_STATUS_##status},
static const struct {
    const char *name;
    pw_status status;
} rules[] = {API_RULES(API_ROW) SHADER_RULES(ROW) OTHER_RULES(ROW)};

const char *rule_name(enum rule rule) {
    return rules[rule].name;
}

pw_status rule_status(enum rule rule) {
    return rules[rule].status;
}
