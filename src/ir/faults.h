// The rule that each kind of FAULT instruction reports.
#pragma once

#include "base/rules.h"
#include "ir/ir.h"

struct ir_fault_rule {
    enum rule rule;
    bool is_error; // Otherwise it is a warning.
};

extern const struct ir_fault_rule ir_fault_rules[IR_FAULT_COUNT];
