// Each mistake gives one error, and parsing goes on after it.
struct Light {
    float3 color // error: expected ';' after the declaration
    float power;
} // error: expected ';' after the declaration

struct Other {
    int 3x; // error: expected a name
    int method() { return 1 +; } // error: expected an expression
};

float first(float x) {
    float y = (x + 1; // error: expected ')' // note: to match this '('
    y = x * ; // error: expected an expression
    for (int i = 0; i < ; i++) { // error: expected an expression
        y += 1;
    }
    if (x > ) { // error: expected an expression
        y = 2;
    } else {
        y = 3;
    }
    y = float3; // error: found the type 'float3'
    return y // error: expected ';' after the statement
}

float second(float x,) { // error: expected a type
    return x;
}

void reserved_words() {
    float4 vertex = 0; // error: the keyword 'vertex'
    float half = 0.5; // error: the keyword 'half'
    device threadgroup int *p; // error: only one address space
}

void literals() {
    int a = 09; // error: invalid digit '9' in octal
    float b = 1f; // error: invalid suffix 'f' on integer
    float c = 1.0q; // error: invalid suffix 'q' on floating
    ulong d = 18446744073709551616; // error: too large
}
} // error: closes nothing
