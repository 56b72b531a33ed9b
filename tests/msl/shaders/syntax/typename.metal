#include <metal_stdlib>
using namespace metal;

template <typename T> void direct() { T::type x; } // error: needs 'typename'
template <typename T> enable_if<is_integral_v<T>, T>::type result(T x); // error: needs 'typename'

template <typename T> struct Box {
    typedef T Item;
    Box<T>::Item own;
    Item get();
    Box();
};
template <typename T> typename Box<T>::Item Box<T>::get() { return own; }
template <typename T> Box<T>::Box() {}
template <typename T> int values(T x) { metal::vec<T, 2> v; return T::count * x + sizeof(T::count); }
