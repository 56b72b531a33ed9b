// The IR as text, for people and for tests. What the printer writes, the parser reads.
//
//     binding $sums [kind buffer, minimum_size 4]
//     variable $tile [space threadgroup*, size 128, alignment 4]
//     kernel scale [is_fast_math] {
//       %0: device* = binding $sums
//       %1: f32 = load [alignment 4] %0  ; A comment.
//       %2: bool = float_less %1, 0.5
//       if @4 %2 {
//         store [alignment 4] %0, 3:i16
//         break @4
//       } else {
//         break @4
//       }
//       return
//     }
//
// A list in brackets gives the members of a struct or an immediate that are not zero. A constant is
// an i32, or an f32 if it has a point or an exponent, unless a type follows it; in hexadecimal it
// gives the bits. `_` is an absent operand. The parser takes any word after `%` and `@`.
#pragma once

#include "base/containers/text.h"
#include "ir/ir.h"

// The shader as text, in `arena`.
const char *ir_print(struct arena *arena, const struct ir_shader *shader);

// Appends what it knows of an instruction, if anything, to the comment on its first line.
typedef void ir_annotator(struct text *text, const struct ir_instruction *instruction,
                          const void *context);
const char *ir_print_annotated(struct arena *arena, const struct ir_shader *shader,
                               ir_annotator *annotate, const void *context);

// Makes exactly the instructions that are written, validates them and sets the summary. Their
// positions are the lines of `source`. Returns NULL on failure.
struct ir_shader *ir_parse(const char *source, pw_error *error);
