// The options that choose the post chain's effects, for `render`, `view` and `post`.
#pragma once

#include "cli/cli.h"
#include <pewter/post.h>

// In the order of the words of --aa.
enum anti_aliasing {
    AA_NONE,
    AA_FXAA,
    AA_TAA,
    AA_MSAA,
};

// --motion-blur is a share of this time, or of the real frame time if that is shorter.
#define FRAME_SECONDS (1.0F / 30)

enum {
    CURVE_NOT_GIVEN = -1
};

struct effect_settings {
    const char *exposure;
    int curve;
    float bloom;
    const char *lut;
    float temperature, tint, contrast, saturation;
    float blur;
    // Each command sets these through options of its own.
    int anti_aliasing;
    bool no_ssao;
    float shutter;
    bool has_reflections;
    float defocus_radius, focus_distance;
};
extern const struct cli_option effect_options[];

// The settings, as the chain takes them.
struct effects {
    struct effect_settings settings;
    bool exposes_automatically;
    float frame_seconds; // How long the last frame took, if it is shown as it is drawn.
    pw_color_table *table;
    pw_tone_map_parameters tone_map;
    pw_auto_exposure_parameters auto_exposure;
    pw_bloom_parameters bloom;
    pw_motion_blur_parameters motion_blur;
    pw_gaussian_blur_parameters blur;
    pw_depth_of_field_parameters depth_of_field;
};

// Returns an exit status. `effects` needs releasing either way.
int effects_open(struct effects *effects, const struct effect_settings *settings);
void effects_release(struct effects *effects);

// From `effects->settings` as they now are. The result points into `effects`.
pw_post_effects effects_choose(struct effects *effects);
