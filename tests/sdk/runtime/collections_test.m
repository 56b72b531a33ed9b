// Collections, and the values that go in them.
#include "check.h"

static void numbers_compare_by_value(void) {
    CHECK([@1 isEqual:@1.0] && [@1 isEqual:@YES] && [@1 hash] == [@1.0f hash] &&
          ![@1 isEqual:@"1"]);
    CHECK(![@(-1) isEqual:@(ULLONG_MAX)] && ![@(LLONG_MAX) isEqual:@(LLONG_MAX - 1)]);
    CHECK(@(-1).unsignedIntValue == UINT_MAX && @(-2.9).intValue == -2 && [@0.5 boolValue]);
    CHECK(@(ULLONG_MAX).unsignedLongLongValue == ULLONG_MAX && strcmp([@1.5f objCType], "f") == 0);
    CHECK_EQUAL(
        ([@[ @0.1f, @0.1, @(ULLONG_MAX), @(LLONG_MIN), @NO ] componentsJoinedByString:@" "]),
        @"0.1 0.1 18446744073709551615 -9223372036854775808 0");
}

static void values_hold_structs(void) {
    typedef struct {
        char tag;
        union {
            double real;
            short parts[5];
        } number;
        struct Opaque *pointer;
        char end;
    } Mixed;
    Mixed in = {1, {2.5}, NULL, 3}, out;
    [[NSValue valueWithBytes:&in objCType:@encode(Mixed)] getValue:&out size:sizeof out];
    CHECK(out.number.real == 2.5 && out.end == 3 &&
          [NSValue valueWithPointer:&in].pointerValue == &in);
    CHECK_EQUAL(@(CGSizeMake(1, 2)), [NSValue valueWithSize:NSMakeSize(1, 2)]);
    CHECK_RAISES(NSInvalidArgumentException, (void)@(CGSizeZero).rectValue);
}

static void data_is_edited(void) {
    NSMutableData *data = [NSMutableData dataWithLength:2];
    [data appendBytes:"abc" length:3];
    [data appendData:data];
    [data replaceBytesInRange:NSMakeRange(0, 3) withBytes:"x" length:1];
    data.length = 4;
    data.length = 6;
    CHECK_EQUAL(data, [NSData dataWithBytes:"xbc\0\0\0" length:6]);
    CHECK_RAISES(NSRangeException, [data subdataWithRange:NSMakeRange(1, NSUIntegerMax)]);
    __block NSUInteger freed = 0;
    @autoreleasepool {
        (void)[[NSData alloc] initWithBytesNoCopy:"abc"
                                           length:3
                                      deallocator:^(void *bytes, NSUInteger length) {
                                        freed = length;
                                      }];
    }
    CHECK(freed == 3);
}

static void arrays_are_edited(void) {
    NSMutableArray<NSNumber *> *array = [NSMutableArray arrayWithObjects:@3, @1, nil];
    NSArray *before = [array copy];
    array[2] = @2;
    array[0] = @4;
    [array addObjectsFromArray:array];
    [array removeObject:@1];
    [array insertObject:@0 atIndex:1];
    CHECK_EQUAL(array, @[ @4, @0, @2, @4, @2 ]);
    CHECK_EQUAL(before, @[ @3, @1 ]);
    CHECK_EQUAL([array sortedArrayUsingSelector:@selector(compare:)], @[ @0, @2, @2, @4, @4 ]);
    [array sortUsingComparator:^(NSNumber *a, NSNumber *b) {
      return [b compare:a];
    }];
    CHECK_EQUAL(array.reverseObjectEnumerator.allObjects, @[ @0, @2, @2, @4, @4 ]);
    CHECK([array indexOfObject:@2.0] == 2 && ![array containsObject:@9] && !@[].lastObject);
    CHECK_RAISES(NSRangeException, array[6] = @0);
    CHECK_RAISES(NSInvalidArgumentException, [array addObject:nil]);
}

static void collections_are_enumerated(void) {
    NSMutableArray *array = [@[ @1, @2, @4 ] mutableCopy];
    __block int sum = 0;
    for (NSNumber *number in array.objectEnumerator) {
        sum += number.intValue;
    }
    [array enumerateObjectsUsingBlock:^(NSNumber *number, NSUInteger index, BOOL *stop) {
      sum += 10 * number.intValue;
      *stop = index == 1;
    }];
    [@{@100 : @2} enumerateKeysAndObjectsUsingBlock:^(NSNumber *key, NSNumber *value, BOOL *stop) {
      sum += key.intValue * value.intValue;
    }];
    CHECK(sum == 237);
    CHECK_RAISES(
        NSGenericException, for (id object in array) { [array addObject:object]; });
}

static void a_dictionary_matches_a_plain_array(void) {
    enum {
        KEYS = 300
    };
    int model[KEYS] = {0};
    NSMutableDictionary<NSNumber *, Counted *> *dictionary = [NSMutableDictionary dictionary];
    unsigned seed = 1;
    for (int step = 1; step < 20000; step++) {
        int key = rand_r(&seed) % KEYS;
        CHECK(dictionary[@(key)].number == model[key]);
        model[key] = rand_r(&seed) % 2 ? step : 0;
        dictionary[@(key)] = model[key] ? [Counted new] : nil;
        dictionary[@(key)].number = step;
    }
    CHECK(living_count() == dictionary.count);
    for (NSNumber *key in dictionary) {
        CHECK(model[key.intValue]);
        model[key.intValue] = 0;
    }
    CHECK(memcmp(model, (int[KEYS]){0}, sizeof model) == 0);
}

static void dictionaries_copy_their_keys(void) {
    NSMutableString *key = [@"a" mutableCopy];
    NSDictionary *dictionary = @{key : @[ @1, @"b c" ], @"n" : NSNull.null};
    [key appendString:@"x"];
    CHECK_EQUAL(dictionary, [NSDictionary dictionaryWithObjectsAndKeys:NSNull.null, @"n",
                                                                       @[ @1, @"b c" ], @"a", nil]);
    CHECK(![dictionary isEqual:@{@"a" : @1, @"n" : NSNull.null}] && !dictionary[nil]);
    CHECK_EQUAL(dictionary.description,
                @"{\n    a = (\n        1,\n        \"b c\"\n    );\n    n = \"<null>\";\n}");
}

static void sets_combine(void) {
    NSMutableSet *set = [NSMutableSet setWithArray:@[ @1, @2, @2.0, @3 ]];
    NSSet *other = [NSSet setWithObjects:@2, @3, @4, nil];
    CHECK(set.count == 3 && [set intersectsSet:other] && ![set isSubsetOfSet:other]);
    [set intersectSet:other];
    CHECK_EQUAL([set setByAddingObject:@4], other);
    [set minusSet:set];
    CHECK(!set.anyObject);
}

static void errors_describe_themselves(void) {
    NSError *error = [NSError errorWithDomain:@"D"
                                         code:2
                                     userInfo:@{NSLocalizedDescriptionKey : @"bad"}];
    CHECK_EQUAL(error.description, @"Error Domain=D Code=2 \"bad\"");
    CHECK([[NSError errorWithDomain:@"D" code:2
                           userInfo:nil].localizedDescription containsString:@"D error 2"]);
}

int main(void) {
    RUN(numbers_compare_by_value);
    RUN(values_hold_structs);
    RUN(data_is_edited);
    RUN(arrays_are_edited);
    RUN(collections_are_enumerated);
    RUN(a_dictionary_matches_a_plain_array);
    RUN(dictionaries_copy_their_keys);
    RUN(sets_combine);
    RUN(errors_describe_themselves);
}
