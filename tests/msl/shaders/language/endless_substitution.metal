struct Empty {};
template <typename T> auto again(T t) -> decltype(again(t)); // error: exceeds the limit
void start() { again(Empty()); }
