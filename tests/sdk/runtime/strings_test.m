#include "check.h"

static void literals_of_every_form_are_alike(void) {
    const char *texts[] = {"", "8 letter", "nine more", "é😀"};
    NSString *literals[] = {@"", @"8 letter", @"nine more", @"é😀"};
    for (int i = 0; i < 4; i++) {
        CHECK_EQUAL(literals[i], @(texts[i]));
        CHECK(strcmp(literals[i].UTF8String, texts[i]) == 0 &&
              literals[i].hash == @(texts[i]).hash);
    }
    CHECK(@"é😀".length == 3 && [@"é😀" characterAtIndex:1] == 0xd83d);
    CHECK_RAISES(NSRangeException, [@"a" characterAtIndex:1]);
    CHECK_RAISES(NSInvalidArgumentException, [@"a" stringByAppendingString:(id) @1]);
}

static NSString *decode(const char *bytes, NSStringEncoding encoding) {
    return [NSString stringWithCString:bytes encoding:encoding];
}

static void encodings_convert(void) {
    const char *invalid[] = {"\x80",         "\xc0\x80",         "\xe2\x82",
                             "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xff"};
    for (int i = 0; i < 6; i++) {
        CHECK(!decode(invalid[i], NSUTF8StringEncoding));
    }
    CHECK_EQUAL(decode("\xe9", NSISOLatin1StringEncoding), @"é");
    CHECK_EQUAL(decode("\x80", NSWindowsCP1252StringEncoding), @"€");
    CHECK_EQUAL([@"a€" dataUsingEncoding:NSUTF16BigEndianStringEncoding],
                [NSData dataWithBytes:"\0a\x20\xac" length:4]);
    CHECK(![@"é" cStringUsingEncoding:NSASCIIStringEncoding]);
    CHECK([@"é€😀" lengthOfBytesUsingEncoding:NSUTF8StringEncoding] == 9);
    char buffer[3];
    CHECK([@"ab" getCString:buffer maxLength:3 encoding:NSASCIIStringEncoding] &&
          !strcmp(buffer, "ab"));
    CHECK(![@"abc" getCString:buffer maxLength:3 encoding:NSUTF8StringEncoding]);
}

#define CHECK_FORMAT(format, ...)                                                     \
    do {                                                                              \
        char expected[200];                                                           \
        snprintf(expected, sizeof expected, format, __VA_ARGS__);                     \
        CHECK_EQUAL(([NSString stringWithFormat:@format, __VA_ARGS__]), @(expected)); \
    } while (0)

static void formats_follow_printf(void) {
    CHECK_FORMAT("%d %5u|%-5x|%03o %c %% %hhd", -1, 2u, 255, 8, 'c', (char)-3);
    CHECK_FORMAT("%ld %llu %zu %lX", LONG_MIN, ULLONG_MAX, (size_t)1 << 40, 0xabcUL << 32);
    CHECK_FORMAT("%f %.2f %+8.3e %g %.0f %Lf", 1.5, 2.345f, 1e10, 1e-5, 2.5, 3.0L);
    CHECK_FORMAT("%*d|%*d|%.*s|%6s", 4, 1, -4, 2, 2, "abc", "é");
    CHECK_EQUAL(
        ([NSString stringWithFormat:@"%@ %@ %@ %C %p", @"é", @1.5, nil, (unichar)0x20ac, NULL]),
        @"é 1.5 (null) € 0x0");
    CHECK(ends_with(0, "] 2 cubes\n", ^{
      NSLog(@"%d %@", 2, @"cubes");
    }));
}

static void strings_are_searched(void) {
    NSString *text = @"one, Two, two";
    CHECK(NSEqualRanges([text rangeOfString:@"two"], NSMakeRange(10, 3)));
    CHECK([text rangeOfString:@"TWO" options:NSCaseInsensitiveSearch].location == 5);
    CHECK([text rangeOfString:@"," options:NSBackwardsSearch].location == 8);
    CHECK([text rangeOfString:@"three"].location == NSNotFound && ![text containsString:@""]);
    CHECK([text hasPrefix:@"one"] && [text hasSuffix:@"two"] && ![text hasSuffix:@"Two"]);
    CHECK([@"a9" compare:@"a10"] == NSOrderedDescending &&
          [@"É" caseInsensitiveCompare:@"é"] == NSOrderedSame);
    CHECK([@"a9" compare:@"a10" options:NSNumericSearch] == NSOrderedAscending);
    CHECK_EQUAL([@",a,,b" componentsSeparatedByString:@","], @[ @"", @"a", @"", @"b" ]);
    CHECK_EQUAL(
        [@"a b\n"
            componentsSeparatedByCharactersInSet:NSCharacterSet.whitespaceAndNewlineCharacterSet],
        @[ @"a", @"b", @"" ]);
    NSMutableArray *lines = [NSMutableArray array];
    [@"a\r\n\nb\n" enumerateLinesUsingBlock:^(NSString *line, BOOL *stop) {
      [lines addObject:line];
    }];
    CHECK_EQUAL(lines, @[ @"a", @"", @"b" ]);
    CHECK(@" 12px".intValue == 12 && @"-1.5e1x".doubleValue == -15 && @"0x10".doubleValue == 0);
    CHECK(@"9999999999".intValue == INT_MAX && @"YES".boolValue && @"01".boolValue &&
          !@"no".boolValue);
}

static void strings_are_rewritten(void) {
    CHECK_EQUAL([@"aaa b aa" stringByReplacingOccurrencesOfString:@"aa" withString:@"aaa"],
                @"aaaa b aaa");
    CHECK_EQUAL([@"aaab" stringByReplacingOccurrencesOfString:@"aa"
                                                   withString:@"-"
                                                      options:NSBackwardsSearch
                                                        range:NSMakeRange(0, 4)],
                @"a-b");
    CHECK_EQUAL(
        [@"\t a b \n" stringByTrimmingCharactersInSet:NSCharacterSet.whitespaceCharacterSet],
        @"a b \n");
    CHECK_EQUAL([@"a" stringByPaddingToLength:4 withString:@".-" startingAtIndex:1], @"a-.-");
    CHECK_EQUAL(@"élan vITAL".capitalizedString, @"Élan Vital");
    CHECK_RAISES(NSRangeException, [@"ab" substringFromIndex:3]);

    NSMutableString *text = [NSMutableString stringWithString:@"ab"];
    NSString *copy = [text copy];
    const char *before = text.UTF8String;
    [text appendString:text];
    [text appendFormat:@"%@", text];
    [text insertString:@"<" atIndex:0];
    [text deleteCharactersInRange:NSMakeRange(1, 3)];
    CHECK([text replaceOccurrencesOfString:@"b" withString:@"" options:0
                                     range:NSMakeRange(2, 4)] == 2);
    CHECK(strcmp(text.UTF8String, "<baa") == 0 && strcmp(before, "ab") == 0);
    CHECK_EQUAL(copy, @"ab");
}

static void paths_come_apart(void) {
    NSArray *rows = @[
        // The path, its last component, its folder, its extension, and the path without that.
        @[ @"/tmp/a.tar.gz", @"a.tar.gz", @"/tmp", @"gz", @"/tmp/a.tar" ],
        @[ @"/tmp//b.bundle/", @"b.bundle", @"/tmp", @"bundle", @"/tmp/b" ],
        @[ @"a.b/.hidden", @".hidden", @"a.b", @"", @"a.b/.hidden" ],
        @[ @"/tmp", @"tmp", @"/", @"", @"/tmp" ], @[ @"/", @"/", @"/", @"", @"/" ],
        @[ @"a", @"a", @"", @"", @"a" ], @[ @"", @"", @"", @"", @"" ]
    ];
    for (NSArray<NSString *> *row in rows) {
        NSString *path = row[0];
        CHECK_EQUAL(row, @[
            path, path.lastPathComponent, path.stringByDeletingLastPathComponent,
            path.pathExtension, path.stringByDeletingPathExtension
        ]);
    }
    CHECK_EQUAL([@"/" stringByAppendingPathComponent:@"/a/"], @"/a");
    CHECK_EQUAL([@"" stringByAppendingPathComponent:@"a"], @"a");
    CHECK_EQUAL([NSString pathWithComponents:@"/a/b".pathComponents], @"/a/b");
    CHECK_EQUAL(@"/a/./b/../../../c".stringByStandardizingPath, @"/c");
}

static void a_scanner_reads_a_model(void) {
    NSScanner *scanner =
        [NSScanner scannerWithString:@"V -1.5e1 .25\nf 3/99999999999 0xfF # note\n"];
    float x, y;
    int first, second;
    unsigned colour;
    NSString *word;
    CHECK(![scanner scanFloat:&x] && scanner.scanLocation == 0 &&
          [scanner scanString:@"v" intoString:NULL]);
    CHECK([scanner scanFloat:&x] && [scanner scanFloat:&y] && x == -15 && y == 0.25f);
    CHECK([scanner scanCharactersFromSet:NSCharacterSet.letterCharacterSet intoString:&word]);
    CHECK_EQUAL(word, @"f");
    CHECK([scanner scanInt:&first] && [scanner scanString:@"/" intoString:NULL] &&
          [scanner scanInt:&second]);
    CHECK(first == 3 && second == INT_MAX && [scanner scanHexInt:&colour] && colour == 255);
    CHECK(!scanner.atEnd && [scanner scanUpToString:@"\n" intoString:&word] && scanner.atEnd);
    CHECK_EQUAL(word, @"# note");
}

static void json_is_read_and_written(void) {
    NSData *text =
        [@"{\"a\":[1,2.5,true,null],\"b\":\"é\"}" dataUsingEncoding:NSUTF8StringEncoding];
    NSDictionary *value = @{@"b" : @"é", @"a" : @[ @1, @2.5, @YES, NSNull.null ]};
    NSError *error;
    CHECK_EQUAL([NSJSONSerialization JSONObjectWithData:text options:0 error:&error], value);
    CHECK_EQUAL([NSJSONSerialization dataWithJSONObject:value
                                                options:NSJSONWritingSortedKeys
                                                  error:&error],
                text);
    for (NSUInteger length = 0; length < text.length; length++) {
        error = nil;
        CHECK(![NSJSONSerialization
                  JSONObjectWithData:[text subdataWithRange:NSMakeRange(0, length)]
                             options:0
                               error:&error] &&
              error);
    }
    for (id invalid in @[ @1, @[ @(NAN) ], @{@1 : @2}, @[ NSDate.date ] ]) {
        CHECK(![NSJSONSerialization isValidJSONObject:invalid]);
    }
}

int main(void) {
    RUN(a_scanner_reads_a_model);
    RUN(json_is_read_and_written);
    RUN(literals_of_every_form_are_alike);
    RUN(encodings_convert);
    RUN(formats_follow_printf);
    RUN(strings_are_searched);
    RUN(strings_are_rewritten);
    RUN(paths_come_apart);
}
