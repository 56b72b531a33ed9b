template <int N> int endless() { return endless<N + 1>(); } // error: depth exceeds the limit
int start() { return endless<0>(); }
