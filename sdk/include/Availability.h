// The SDK presents itself as that of macOS 15. Everything in it is always available, so the
// annotations that say otherwise expand to nothing.
#pragma once

#define __MAC_10_5 1050
#define __MAC_10_6 1060
#define __MAC_10_7 1070
#define __MAC_10_8 1080
#define __MAC_10_9 1090
#define __MAC_10_10 101000
#define __MAC_10_11 101100
#define __MAC_10_12 101200
#define __MAC_10_13 101300
#define __MAC_10_14 101400
#define __MAC_10_15 101500
#define __MAC_10_16 101600
#define __MAC_11_0 110000
#define __MAC_12_0 120000
#define __MAC_13_0 130000
#define __MAC_13_3 130300
#define __MAC_14_0 140000
#define __MAC_15_0 150000
#define MAC_OS_X_VERSION_10_5 __MAC_10_5
#define MAC_OS_X_VERSION_10_6 __MAC_10_6
#define MAC_OS_X_VERSION_10_7 __MAC_10_7
#define MAC_OS_X_VERSION_10_8 __MAC_10_8
#define MAC_OS_X_VERSION_10_9 __MAC_10_9
#define MAC_OS_X_VERSION_10_10 __MAC_10_10
#define MAC_OS_X_VERSION_10_11 __MAC_10_11
#define MAC_OS_X_VERSION_10_12 __MAC_10_12
#define MAC_OS_X_VERSION_10_13 __MAC_10_13
#define MAC_OS_X_VERSION_10_14 __MAC_10_14
#define MAC_OS_X_VERSION_10_15 __MAC_10_15
#define MAC_OS_X_VERSION_10_16 __MAC_10_16
#define MAC_OS_VERSION_11_0 __MAC_11_0
#define MAC_OS_VERSION_12_0 __MAC_12_0
#define MAC_OS_VERSION_13_0 __MAC_13_0
#define MAC_OS_VERSION_13_3 __MAC_13_3
#define MAC_OS_VERSION_14_0 __MAC_14_0
#define MAC_OS_VERSION_15_0 __MAC_15_0
#define __IPHONE_8_0 80000
#define __IPHONE_9_0 90000
#define __IPHONE_10_0 100000
#define __IPHONE_11_0 110000
#define __IPHONE_12_0 120000
#define __IPHONE_13_0 130000
#define __IPHONE_14_0 140000
#define __IPHONE_15_0 150000
#define __IPHONE_16_0 160000
#define __IPHONE_17_0 170000
#define __IPHONE_18_0 180000

#define __MAC_OS_X_VERSION_MAX_ALLOWED __MAC_15_0
#define __MAC_OS_X_VERSION_MIN_REQUIRED __MAC_15_0
#define MAC_OS_X_VERSION_MAX_ALLOWED __MAC_15_0
#ifndef MAC_OS_X_VERSION_MIN_REQUIRED
#define MAC_OS_X_VERSION_MIN_REQUIRED __MAC_15_0
#endif

#define API_AVAILABLE(...)
#define API_AVAILABLE_BEGIN(...)
#define API_UNAVAILABLE(...)
#define API_UNAVAILABLE_BEGIN(...)
#define API_DEPRECATED(...)
#define API_DEPRECATED_WITH_REPLACEMENT(...)
#define __API_AVAILABLE(...)
#define __OSX_AVAILABLE(...)
#define __OSX_AVAILABLE_STARTING(...)
#define __IOS_AVAILABLE(...)
#define NS_AVAILABLE(...)
#define NS_AVAILABLE_MAC(...)
#define NS_AVAILABLE_IOS(...)
#define NS_CLASS_AVAILABLE(...)
#define NS_CLASS_AVAILABLE_MAC(...)
#define NS_CLASS_AVAILABLE_IOS(...)
#define NS_ENUM_AVAILABLE(...)
#define NS_DEPRECATED(...)
#define API_AVAILABLE_END
#define API_UNAVAILABLE_END
#define DEPRECATED_ATTRIBUTE __attribute__((deprecated))
#define DEPRECATED_MSG_ATTRIBUTE(message) __attribute__((deprecated(message)))
#define UNAVAILABLE_ATTRIBUTE __attribute__((unavailable))

// Each gives its argument if programs are built for at least that system.
#define __DARWIN_ALIAS_STARTING_MAC___MAC_10_11(x) x
#define __DARWIN_ALIAS_STARTING_MAC___MAC_10_12(x) x
#define __DARWIN_ALIAS_STARTING_MAC___MAC_10_13(x) x
#define __DARWIN_ALIAS_STARTING_MAC___MAC_10_14(x) x
#define __DARWIN_ALIAS_STARTING_MAC___MAC_10_15(x) x
#define __DARWIN_ALIAS_STARTING_IPHONE___IPHONE_8_0(x)
#define __DARWIN_ALIAS_STARTING_IPHONE___IPHONE_8_3(x)
#define __DARWIN_ALIAS_STARTING_IPHONE___IPHONE_9_0(x)
#define __DARWIN_ALIAS_STARTING_IPHONE___IPHONE_10_0(x)
#define __DARWIN_ALIAS_STARTING_IPHONE___IPHONE_10_3(x)
#define __DARWIN_ALIAS_STARTING_IPHONE___IPHONE_11_0(x)
#define __DARWIN_ALIAS_STARTING_IPHONE___IPHONE_12_0(x)
#define __DARWIN_ALIAS_STARTING_IPHONE___IPHONE_13_0(x)
