// Files, URLs, bundles and the process.
#include "check.h"

static NSString *folder;

static NSString *path(NSString *name) {
    return [folder stringByAppendingPathComponent:name];
}

static void urls_escape_their_paths(void) {
    NSURL *url = [NSURL fileURLWithPath:@"/no where/é#1.metal"];
    CHECK_EQUAL(url.absoluteString, @"file:///no%20where/%C3%A9%231.metal");
    CHECK_EQUAL([NSURL URLWithString:url.absoluteString].path, @"/no where/é#1.metal");
    CHECK_EQUAL([url.URLByDeletingLastPathComponent URLByAppendingPathComponent:@"a"].path,
                @"/no where/a");
    CHECK_EQUAL([NSURL fileURLWithPath:@"b" relativeToURL:url].path, @"/no where/b");
    CHECK_EQUAL([NSURL fileURLWithPath:@"a"].path.stringByDeletingLastPathComponent,
                NSFileManager.defaultManager.currentDirectoryPath);
    CHECK(ends_with(UNSUPPORTED, "other:thing", ^{
      [NSData dataWithContentsOfURL:[NSURL URLWithString:@"other:thing"]];
    }));
}

static void files_are_written_and_read(void) {
    NSError *error;
    CHECK([@"é" writeToFile:path(@"a.txt")
                 atomically:YES
                   encoding:NSUTF8StringEncoding
                      error:&error]);
    CHECK_EQUAL([NSString stringWithContentsOfURL:[NSURL fileURLWithPath:path(@"a.txt")]
                                         encoding:NSUTF8StringEncoding
                                            error:&error],
                @"é");
    CHECK(!error && ![NSData dataWithContentsOfFile:path(@"absent") options:0 error:&error]);
    CHECK(error.code == NSFileReadNoSuchFileError &&
          [error.localizedDescription containsString:@"absent"]);
    NSData *binary = [NSData dataWithBytes:"\xff" length:1];
    CHECK(![binary writeToFile:path(@"a.txt")
                       options:NSDataWritingWithoutOverwriting
                         error:&error]);
    CHECK(error.code == NSFileWriteFileExistsError && [binary writeToFile:path(@"a.txt")
                                                               atomically:NO]);
    CHECK(![NSString stringWithContentsOfFile:path(@"a.txt")
                                     encoding:NSUTF8StringEncoding
                                        error:&error]);
    CHECK(error.code == NSFileReadInapplicableStringEncodingError);
    CHECK(![NSData dataWithContentsOfFile:folder] && ![NSData dataWithContentsOfFile:nil]);
    CHECK([NSData dataWithContentsOfFile:@"/proc/self/status"].length > 100);
}

static void folders_are_managed(void) {
    NSFileManager *files = NSFileManager.defaultManager;
    CHECK(![files createDirectoryAtPath:path(@"x/y")
            withIntermediateDirectories:NO
                             attributes:nil
                                  error:NULL]);
    CHECK([files createDirectoryAtPath:path(@"x/y")
           withIntermediateDirectories:YES
                            attributes:nil
                                 error:NULL]);
    CHECK([files createFileAtPath:path(@"x/y/f")
                         contents:[NSMutableData dataWithLength:5]
                       attributes:nil]);
    CHECK([files createSymbolicLinkAtPath:path(@"x/link") withDestinationPath:@"y/f" error:NULL]);
    CHECK([files copyItemAtPath:path(@"x") toPath:path(@"copy") error:NULL]);
    CHECK(![files moveItemAtPath:path(@"copy") toPath:path(@"x") error:NULL]);
    CHECK([files removeItemAtPath:path(@"x") error:NULL] && ![files fileExistsAtPath:path(@"x")]);
    CHECK([files moveItemAtPath:path(@"copy/y") toPath:path(@"moved") error:NULL]);
    CHECK_EQUAL([files contentsOfDirectoryAtPath:path(@"copy") error:NULL], @[ @"link" ]);
    CHECK_EQUAL([files attributesOfItemAtPath:path(@"copy/link") error:NULL][NSFileType],
                NSFileTypeSymbolicLink);
    CHECK_EQUAL([files attributesOfItemAtPath:path(@"moved/f") error:NULL][NSFileSize], @5);
}

static void bundles_find_resources(void) {
    NSString *resources = path(@"A.app/Contents/Resources");
    [NSFileManager.defaultManager createDirectoryAtPath:resources
                            withIntermediateDirectories:YES
                                             attributes:nil
                                                  error:NULL];
    NSString *shader = [resources stringByAppendingPathComponent:@"s.metal"];
    [NSData.data writeToFile:shader atomically:NO];
    for (NSBundle *bundle in
         @[ [NSBundle bundleWithPath:path(@"A.app")], [NSBundle bundleWithPath:resources] ]) {
        CHECK_EQUAL([bundle pathForResource:@"s" ofType:@"metal"], shader);
        CHECK_EQUAL([bundle URLForResource:@"s.metal" withExtension:nil].path, shader);
        CHECK_EQUAL([bundle pathsForResourcesOfType:@"metal" inDirectory:nil], @[ shader ]);
        CHECK(![bundle pathForResource:@"s" ofType:@"png"]);
    }
    CHECK(![NSBundle bundleWithPath:path(@"absent")]);
    CHECK([NSBundle.mainBundle pathForResource:NSProcessInfo.processInfo.processName ofType:nil]);
}

static void the_process_is_described(void) {
    NSProcessInfo *process = NSProcessInfo.processInfo;
    setenv("PEWTER_TEST_VARIABLE", "a=b", 1);
    CHECK_EQUAL(process.environment[@"PEWTER_TEST_VARIABLE"], @"a=b");
    CHECK_EQUAL(process.arguments[0].lastPathComponent, process.processName);
    CHECK([process isOperatingSystemAtLeastVersion:(NSOperatingSystemVersion){14, 9, 9}]);
    CHECK(![process isOperatingSystemAtLeastVersion:(NSOperatingSystemVersion){15, 0, 1}]);
    CHECK_EQUAL([NSDate dateWithTimeIntervalSinceReferenceDate:61].description,
                @"2001-01-01 00:01:01 +0000");
    CHECK(NSUUID.UUID.UUIDString.length == 36 && ![NSUUID.UUID isEqual:NSUUID.UUID]);
}

int main(void) {
    char name[] = "files-XXXXXX";
    @autoreleasepool {
        folder = @(mkdtemp(name)).stringByResolvingSymlinksInPath;
        RUN(urls_escape_their_paths);
        RUN(files_are_written_and_read);
        RUN(folders_are_managed);
        RUN(bundles_find_resources);
        RUN(the_process_is_described);
        CHECK([NSFileManager.defaultManager removeItemAtPath:folder error:NULL]);
    }
}
