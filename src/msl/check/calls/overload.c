// Overload resolution: which of several functions a call means, or why none will do.
#include "msl/check/calls/call.h"
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/names/uses.h"
#include "msl/templates/template.h"
#include <string.h>

enum {
    CANDIDATE_NOTE_LIMIT = 8,
};

struct candidate {
    struct msl_function *function;
    const struct symbol *symbol;
    uint32_t first_conversion; // Index of its conversions, one for each operand.
};

typedef ARRAY(struct candidate) candidate_list;
typedef ARRAY(struct conversion) conversion_list;
typedef ARRAY(const struct symbol *) symbol_list;

struct resolver {
    struct msl_checker *checker;
    const struct msl_overloads *overloads;
    const struct call *call;
    candidate_list viable;
    conversion_list conversions;
    bool wants_reason;
    const char *reason;     // Why the last candidate was turned down, if that is wanted.
    uint32_t matched_count; // How many of its operands did fit.
};

static void list_symbols(struct msl_checker *checker, const struct lookup *lookup,
                         symbol_list *symbols) {
    for (uint32_t i = 0; lookup->symbol && i < lookup->chain_count; i++) {
        bool is_unlimited = lookup->unlimited_chains >> i & 1;
        uint32_t reached =
            is_unlimited ? HIDDEN_FOR_GOOD - 1 : checker->context.point.declaration_number;
        bool sees_friends = lookup->argument_chains >> i & 1;
        for (const struct symbol *symbol = lookup->chains[i]; symbol; symbol = symbol->overload) {
            if (msl_is_function_symbol(symbol) &&
                (sees_friends || symbol->hidden_until <= reached) &&
                (is_unlimited || msl_is_in_sight(checker, symbol))) {
                ARRAY_PUSH(checker->arena, symbols, symbol);
            }
        }
    }
}

static bool turn_down(struct resolver *resolver, const char *format, ...) PRINTF_LIKE(2, 3);

static bool turn_down(struct resolver *resolver, const char *format, ...) {
    if (resolver->wants_reason) {
        va_list arguments;
        va_start(arguments, format);
        resolver->reason = arena_format_list(resolver->checker->arena, format, arguments);
        va_end(arguments);
    }
    return false;
}

// Which operand is the function's first argument.
static uint32_t first_argument(const struct call *call, const struct msl_function *function) {
    return call->is_operator && !function->source->has_this ? 0 : 1;
}

// A later declaration of a function may add a default argument. A template may be instantiated
// after that.
static bool has_default_here(const struct msl_checker *checker, const struct msl_function *function,
                             uint32_t position) {
    const struct msl_variable_source *given =
        function->parameters[position + function->source->has_this]->source;
    return given &&
           (given->point.declaration_number <= checker->context.point.declaration_number ||
            checker->context.is_in_template || checker->context.point.is_system ||
            function->source->record || function->source->template_of || function->is_from_library);
}

static bool check_arity(struct resolver *resolver, const struct msl_function *function) {
    const struct msl_function_source *source = function->source;
    uint32_t given = resolver->call->operand_count - first_argument(resolver->call, function);
    uint32_t most = source->type->count;
    uint32_t fewest = 0;
    bool is_unbounded = source->is_variadic;
    for (uint32_t i = 0; i < most; i++) {
        bool is_pack = source->type->parameters[i]->kind == MSL_TYPE_EXPANSION;
        is_unbounded |= is_pack;
        fewest += !is_pack && !has_default_here(resolver->checker, function, i);
    }
    if (given >= fewest && (given <= most || is_unbounded)) {
        return true;
    }
    uint32_t bound = given < fewest ? fewest : most;
    const char *relation = given < fewest ? "at least " : "at most ";
    return turn_down(resolver, "it takes %s%u argument%s, but %u %s given",
                     fewest == most && !is_unbounded ? "" : relation, bound, bound == 1 ? "" : "s",
                     given, given == 1 ? "is" : "are");
}

static bool rank_object(struct resolver *resolver, const struct msl_function *function,
                        struct conversion *conversion) {
    const struct msl_function_source *source = function->source;
    expression_ref object = resolver->call->operands[0];
    *conversion = (struct conversion){.is_ignored = true};
    if (source->is_constructor) {
        if (source->is_explicit && resolver->call->skips_explicit) {
            return turn_down(resolver, "it is explicit");
        }
        return source->this_qualifiers.space == resolver->call->constructed_space ||
               turn_down(resolver, "it is for another address space");
    }
    if (!source->has_this || !object) {
        return true;
    }
    *conversion = msl_rank_object(object, function);
    if (conversion->rank != RANK_NONE || !resolver->wants_reason) {
        return conversion->rank != RANK_NONE;
    }
    struct arena *arena = resolver->checker->arena;
    return turn_down(resolver, "the object has type '%s', but the method is for '%s'",
                     msl_type_name(arena, object->type),
                     msl_type_name(arena, function->parameters[0]->type->element));
}

static bool rank_arguments(struct resolver *resolver, const struct msl_function *function) {
    struct msl_checker *checker = resolver->checker;
    const struct call *call = resolver->call;
    type_ref type = function->source->type;
    uint32_t first = first_argument(call, function);
    for (uint32_t i = 0; first + i < call->operand_count; i++) {
        expression_ref argument = call->operands[first + i];
        struct conversion conversion = {.rank = RANK_ELLIPSIS};
        if (i < type->count) {
            conversion = msl_rank_conversion(checker, argument, type->parameters[i],
                                             !call->forbids_user_conversions);
        }
        if (conversion.rank == RANK_NONE) {
            return resolver->wants_reason &&
                   turn_down(resolver, "no conversion from '%s' to '%s' for argument %u",
                             msl_spell_operand(checker, argument),
                             msl_spell(checker, type->parameters[i]), i + 1);
        }
        resolver->matched_count++;
        ARRAY_PUSH(checker->arena, &resolver->conversions, conversion);
    }
    return true;
}

const struct msl_function *msl_signature_of(struct msl_checker *checker,
                                            const struct symbol *symbol) {
    return symbol->kind == SYMBOL_FUNCTION ? symbol->function
                                           : msl_function_pattern(checker, symbol->template_of);
}

static bool try_candidate(struct resolver *resolver, const struct symbol *symbol) {
    struct msl_checker *checker = resolver->checker;
    const struct call *call = resolver->call;
    const struct msl_function *signature = msl_signature_of(checker, symbol);
    struct conversion object;
    resolver->matched_count = 0;
    if (symbol->kind == SYMBOL_FUNCTION && resolver->overloads->has_arguments) {
        return turn_down(resolver, "it is not a template");
    }
    if (!check_arity(resolver, signature) || !rank_object(resolver, signature, &object)) {
        return false;
    }
    resolver->matched_count = 1;
    uint32_t first = first_argument(call, signature);
    struct candidate candidate = {symbol->function, symbol, resolver->conversions.count};
    if (symbol->kind == SYMBOL_FUNCTION_TEMPLATE) {
        candidate.function = msl_specialize_for_call(
            checker, symbol->template_of, resolver->overloads, call->operands + first,
            call->operand_count - first, call->location,
            resolver->wants_reason ? &resolver->reason : NULL);
        if (!candidate.function || !check_arity(resolver, candidate.function)) {
            return false;
        }
    }
    if (first == 1) {
        ARRAY_PUSH(checker->arena, &resolver->conversions, object);
    }
    if (!rank_arguments(resolver, candidate.function)) {
        resolver->conversions.count = candidate.first_conversion;
        return false;
    }
    ARRAY_PUSH(checker->arena, &resolver->viable, candidate);
    return true;
}

// Whether a function of the library loses a tie to the user's. Apple's library has these as
// templates, or for bfloat may not have them at all.
static bool loses_ties(const struct msl_function *function) {
    static const char *const prefixes[] = {"simd_", "quad_", "atomic_", "_"};
    type_ref type = function->source->type;
    bool loses = type->count > 0 && msl_scalar_of(type->parameters[0])->kind == MSL_TYPE_BFLOAT;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        loses |= strncmp(function->name, prefixes[i], strlen(prefixes[i])) == 0;
    }
    return loses && function->is_from_library;
}

// How many parameters are written as `thread`, but took another address space from an argument.
static int count_borrowed_spaces(const struct msl_function *function) {
    type_ref type = function->source->type;
    type_ref pattern = function->source->template_of
                           ? function->source->template_of->source->pattern->source->type
                           : type;
    int count = 0;
    for (uint64_t i = 0; i < MINIMUM(type->count, pattern->count); i++) {
        count += msl_is_address(pattern->parameters[i]) && msl_is_address(type->parameters[i]) &&
                 pattern->parameters[i]->element->qualifiers.space == MSL_SPACE_THREAD &&
                 type->parameters[i]->element->qualifiers.space != MSL_SPACE_THREAD;
    }
    return count;
}

static int break_tie(struct resolver *resolver, const struct msl_function *a,
                     const struct msl_function *b) {
    struct msl_template *a_template = a->source->template_of;
    struct msl_template *b_template = b->source->template_of;
    int order = (a_template != NULL) - (b_template != NULL);
    order = order ? order : count_borrowed_spaces(a) - count_borrowed_spaces(b);
    if (order == 0 && a_template && b_template) {
        order =
            msl_order_templates(resolver->checker, a_template, b_template,
                                resolver->call->operand_count - first_argument(resolver->call, a));
    }
    if (order == 0 && a->source->syntax && b->source->syntax) {
        order = b->source->syntax->function.guide - a->source->syntax->function.guide;
    }
    if (order == 0) {
        order = loses_ties(a) - loses_ties(b);
    }
    if (order == 0 && a->source->record && b->source->record) {
        // A method hides the base's method that a using-declaration brings into the same class.
        order = (msl_base_distance(b->source->record, a->source->record) > 0) -
                (msl_base_distance(a->source->record, b->source->record) > 0);
    }
    return order ? order : a->source->takes_any_space - b->source->takes_any_space;
}

static bool is_better(struct resolver *resolver, const struct candidate *a,
                      const struct candidate *b) {
    bool wins_somewhere = false;
    for (uint32_t i = 0; i < resolver->call->operand_count; i++) {
        int order = msl_compare_conversions(&resolver->conversions.items[a->first_conversion + i],
                                            &resolver->conversions.items[b->first_conversion + i]);
        if (order > 0) {
            return false;
        }
        wins_somewhere |= order < 0;
    }
    return wins_somewhere || break_tie(resolver, a->function, b->function) < 0;
}

// A function that is declared only as a friend is found only by an argument that is associated with
// its class.
static void drop_unrelated_friends(const struct resolver *resolver, symbol_list *symbols) {
    struct msl_checker *checker = resolver->checker;
    const struct call *call = resolver->call;
    uint32_t reached = resolver->overloads->lookup.unlimited_chains
                           ? HIDDEN_FOR_GOOD - 1
                           : checker->context.point.declaration_number;
    uint32_t first = !call->is_operator;
    uint32_t kept = 0;
    bool has_marked = false;
    ARRAY_FOR_EACH(item, symbols) {
        const struct symbol *symbol = *item;
        bool needs_class =
            symbol->hidden_until > reached && symbol->friend_of && !symbol->is_system;
        if (needs_class && !has_marked) {
            msl_mark_associated_classes(checker, call->operands + first,
                                        call->operand_count - first);
            has_marked = true;
        }
        if (!needs_class || symbol->friend_of->source->last_association == checker->search_count) {
            symbols->items[kept++] = symbol;
        }
    }
    symbols->count = kept;
}

static void gather_viable(struct resolver *resolver) {
    SMALL_LIST(symbol_list, symbols, 64);
    list_symbols(resolver->checker, &resolver->overloads->lookup, &symbols);
    drop_unrelated_friends(resolver, &symbols);
    ARRAY_FOR_EACH(symbol, &symbols) {
        try_candidate(resolver, *symbol);
    }
}

struct resolution msl_resolve_overloads(struct msl_checker *checker,
                                        const struct msl_overloads *overloads,
                                        const struct call *call) {
    SMALL_LIST(candidate_list, viable, 48);
    SMALL_LIST(conversion_list, conversions, 192);
    struct resolver resolver = {checker, overloads, call, viable, conversions};
    if (msl_go_deeper(checker, call->location)) {
        gather_viable(&resolver);
        msl_come_back(checker);
    }
    if (resolver.viable.count == 0) {
        return (struct resolution){.outcome = OUTCOME_NONE_VIABLE};
    }
    const struct candidate *best = resolver.viable.items;
    ARRAY_FOR_EACH(candidate, &resolver.viable) {
        if (candidate->function != best->function && is_better(&resolver, candidate, best)) {
            best = candidate;
        }
    }
    struct resolution resolution = {OUTCOME_FOUND, best->function};
    ARRAY_FOR_EACH(candidate, &resolver.viable) {
        if (candidate->function != best->function && !is_better(&resolver, best, candidate)) {
            resolution.outcome = OUTCOME_AMBIGUOUS;
        }
    }
    for (uint32_t i = 0; i < MINIMUM(call->operand_count, COUNT_OF(resolution.conversions)); i++) {
        resolution.conversions[i] = resolver.conversions.items[best->first_conversion + i];
    }
    if (resolution.outcome == OUTCOME_FOUND) {
        msl_check_access(checker, best->symbol, call->location);
    }
    return resolution;
}

static void note_ambiguous(struct resolver *resolver) {
    struct msl_checker *checker = resolver->checker;
    uint32_t note_count = 0;
    gather_viable(resolver);
    const struct msl_function *own = NULL;
    bool has_library_rival = false;
    ARRAY_FOR_EACH(candidate, &resolver->viable) {
        bool is_beaten = false;
        ARRAY_FOR_EACH(other, &resolver->viable) {
            is_beaten |= other != candidate && is_better(resolver, other, candidate);
        }
        if (!is_beaten && note_count++ < CANDIDATE_NOTE_LIMIT) {
            msl_note(checker, candidate->function->location, "candidate: %s",
                     msl_function_signature(checker, candidate->function));
        }
        own = is_beaten || candidate->function->is_from_library ? own : candidate->function;
        has_library_rival |= !is_beaten && candidate->function->is_from_library;
    }
    if (own && has_library_rival) {
        msl_advise_renaming(checker, own->name, own->location);
    }
}

struct rejection {
    const struct symbol *symbol;
    const char *reason;
    uint32_t matched_count;
};

// Adds a note on each rejected candidate, the closest matches first.
static void note_rejected(struct resolver *resolver) {
    struct msl_checker *checker = resolver->checker;
    symbol_list symbols = {0};
    ARRAY(struct rejection) rejections = {0};
    list_symbols(checker, &resolver->overloads->lookup, &symbols);
    drop_unrelated_friends(resolver, &symbols);
    resolver->wants_reason = true;
    for (uint32_t i = symbols.count; i-- > 0;) {
        if (!try_candidate(resolver, symbols.items[i])) {
            ARRAY_PUSH(
                checker->arena, &rejections,
                (struct rejection){symbols.items[i], resolver->reason, resolver->matched_count});
        }
    }
    uint32_t note_count = 0;
    for (uint32_t matched = resolver->call->operand_count + 2; matched-- > 0;) {
        ARRAY_FOR_EACH(rejection, &rejections) {
            if (rejection->matched_count == matched && note_count++ < CANDIDATE_NOTE_LIMIT) {
                const struct symbol *symbol = rejection->symbol;
                msl_note(checker, symbol->location, "candidate %s is not viable: %s",
                         symbol->kind == SYMBOL_FUNCTION
                             ? msl_function_signature(checker, symbol->function)
                             : "template",
                         rejection->reason);
            }
        }
    }
    if (note_count > CANDIDATE_NOTE_LIMIT) {
        msl_note(checker, resolver->call->location, "%u more candidates are not shown",
                 note_count - CANDIDATE_NOTE_LIMIT);
    }
}

void msl_explain_overloads(struct msl_checker *checker, const struct msl_overloads *overloads,
                           const struct call *call, enum outcome outcome) {
    if (!msl_is_reporting(checker) || checker->diagnostics->trap) {
        return;
    }
    struct resolver resolver = {checker, overloads, call};
    if (outcome == OUTCOME_AMBIGUOUS) {
        note_ambiguous(&resolver);
    } else {
        note_rejected(&resolver);
    }
}

void msl_explain_selection(struct msl_checker *checker, const struct msl_overloads *overloads,
                           source_location location) {
    symbol_list symbols = {0};
    list_symbols(checker, &overloads->lookup, &symbols);
    for (uint32_t i = 0;
         i < MINIMUM(symbols.count, CANDIDATE_NOTE_LIMIT) && !checker->diagnostics->trap; i++) {
        const struct symbol *symbol = symbols.items[i];
        const char *reason = NULL;
        const struct msl_function *function =
            symbol->kind == SYMBOL_FUNCTION
                ? symbol->function
                : msl_specialize_for_call(checker, symbol->template_of, overloads, NULL, 0,
                                          location, &reason);
        if (function) {
            msl_note(checker, symbol->location, "candidate of type '%s'",
                     msl_spell(checker, function->source->type));
        } else {
            msl_note(checker, symbol->location, "candidate template is not viable: %s", reason);
        }
    }
}

static bool has_type(const struct msl_function *function, type_ref type) {
    type_ref own = function->source->type;
    return !type || own == type ||
           (function->source->deduces_result && own->parameters == type->parameters);
}

struct msl_function *msl_select_function(struct msl_checker *checker,
                                         const struct msl_overloads *overloads, type_ref type,
                                         source_location location) {
    SMALL_LIST(symbol_list, symbols, 64);
    list_symbols(checker, &overloads->lookup, &symbols);
    struct msl_function *best = NULL;
    bool is_ambiguous = false;
    ARRAY_FOR_EACH(item, &symbols) {
        const struct symbol *symbol = *item;
        struct msl_function *function = overloads->has_arguments ? NULL : symbol->function;
        if (symbol->kind == SYMBOL_FUNCTION_TEMPLATE) {
            function =
                msl_specialize_for_type(checker, symbol->template_of, overloads, type, location);
        }
        if (!function || function == best || !has_type(function, type)) {
            continue;
        }
        struct msl_template *rival = best ? best->source->template_of : NULL;
        int order = !best ? -1 : (function->source->template_of != NULL) - (rival != NULL);
        if (type && rival && function->source->template_of) {
            order = msl_order_templates(checker, function->source->template_of, rival, type->count);
        }
        is_ambiguous = order == 0 || (order > 0 && is_ambiguous);
        best = order < 0 ? function : best;
    }
    msl_record_choice(checker, overloads, is_ambiguous ? NULL : best);
    return is_ambiguous ? NULL : best;
}
