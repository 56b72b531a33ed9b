// Valid Metal that is refused by name, and only where it is used.
#include <metal_stdlib>
using namespace metal;

struct Loud { int a; ~Loud() { a = 0; } int get(); };

void uses() {
    rasterization_rate_map_data map; // unsupported: rasterization rate maps
}

int jump_past_temporary(int n) {
    return Loud{1}.a + ({ if (n) return 0; 1; }); // unsupported: has made a temporary with a destructor
}
constant char *spelled() { return __PRETTY_FUNCTION__; } // unsupported: __PRETTY_FUNCTION__

template <typename T> struct Hiding { using Size = char; using Same = T; int size(); int same(); };
template <typename Size> int Hiding<Size>::size() { return sizeof(Size); } // unsupported: with the name of a member
template <typename Same> int Hiding<Same>::same() { return sizeof(Same); }
int hidden_parameter() { return Hiding<int>().size(); }

template <typename T> struct Static { static constant int value; };
template <typename T> constant int Static<T>::value = 1;
template <> constant int Static<int>::value;
int of_template() { return Static<char>::value; }
int only_declared() { return Static<int>::value; } // unsupported: declared, but not defined

template <typename T> struct Host { template <typename U> struct Guest { char first; }; };
int instantiates_host() { return sizeof(Host<int>); }
template <typename T> template <typename U> struct Host<T>::Guest<thread U *> { int second; };
int unaffected() { return sizeof(Host<int>::Guest<int>) + sizeof(Host<char>::Guest<thread int *>); }
int too_late() { return sizeof(Host<int>::Guest<thread int *>); } // unsupported: after its class was instantiated
