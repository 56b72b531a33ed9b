// Generated shaders keep their loops with an empty assembly statement.
void spin(device int *flag) {
    while (*flag) {
        __asm__("");
        asm volatile("");
    }
}
