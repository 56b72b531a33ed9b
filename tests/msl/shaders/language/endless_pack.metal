#pragma METAL internals : enable // For base classes.
template <typename... T> struct Doubling : Doubling<T..., T...> {}; // error: number of template arguments exceeds
constant int size = sizeof(Doubling<int>);
