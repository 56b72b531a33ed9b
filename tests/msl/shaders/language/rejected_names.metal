// Mistakes with names, calls and statements, and what the messages offer.
#include <metal_stdlib>

float3 unqualified(float3 v) {
    return normalize(v); // error: did you mean 'metal::normalize'?
}

using namespace metal;

struct Light { float3 position; float brightness() const { return 1; } };
class Secret { int hidden; explicit Secret(int); public: Secret(); Secret(const thread Secret &) = delete; };
enum class Mode { on };
namespace a { constant int same = 1; }
namespace b { constant int same = 2; }
using namespace a;
using namespace b;

void takes(int, float2); // note: no conversion from 'float3' to 'float2' for argument 2
void takes(); // note: it takes 0 arguments, but 2 are given

float names(Light light, device Light *lights, constant Light &fixed, float intensity) {
    intensty; // error: did you mean 'intensity'?
    light.postion; // error: did you mean 'position'?
    flaot3 v; // error: did you mean 'float3'?
    lights.position; // error: did you mean to use '->'?
    light->position; // error: did you mean to use '.'?
    light.brightness + 1; // error: did you mean to call it?
    fixed.brightness(); // error: no matching function
    takes(1, light.position); // error: no matching function for call to 'takes'
    declared_later(); // error: use of undeclared identifier
    intensity(); // error: cannot be called
    same; // error: is ambiguous
    int mode = Mode::on; // error: cannot convert
    Secret secret;
    secret.hidden; // error: is a private member
    Secret made(1); // error: is a private member
    Secret copy = secret; // error: call to deleted function
    [] { return intensity; }; // error: is not captured
    [=] { intensity = 1; }; // error: read-only
    int intensity; // error: redefinition of 'intensity'
    return; // error: must return a value
}

void declared_later() {
    break; // error: not in a loop or a switch
    switch (1) {
    case 1:
    case 1: // error: duplicate case value 1
        continue; // error: not in a loop
    }
    return 1; // error: cannot return a value
}

int forgetful(int x) {
    if (x) { return 1; }
} // warning: without returning a value
