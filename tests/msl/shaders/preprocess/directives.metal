// flags: -std=metal3.0 -DTAPS=4
#if __METAL_VERSION__ != 300 || TAPS != 4
#error the flags were lost
#endif

#define SIZE 1 // note: previous definition
#define SIZE 2 // warning: 'SIZE' macro redefined
#warning look here // warning: look here
#error stop here // error: stop here
#inclde "a.h" // error: invalid preprocessing directive '#inclde'
#define TWICE(a, a) a // error: duplicate macro parameter
#define EDGE(a) ## a // error: '##' cannot be at either end
#else // error: #else without #if
