template <int N> struct Endless { enum { value = Endless<N + 1>::value }; }; // error: depth exceeds the limit
constant int value = Endless<0>::value;
