// A job's samplers, whether they have names or are described where they are used.
#include "job/resources/resources.h"

#define AT(member) offsetof(pw_sampler_descriptor, member)
const struct job_key job_sampler_keys[] = {
    {"minFilter", JOB_KEY_ENUM, AT(min_filter), PW_ENUM_SAMPLER_FILTER},
    {"magFilter", JOB_KEY_ENUM, AT(mag_filter), PW_ENUM_SAMPLER_FILTER},
    {"mipFilter", JOB_KEY_ENUM, AT(mip_filter), PW_ENUM_SAMPLER_MIP_FILTER},
    {"sAddressMode", JOB_KEY_ENUM, AT(s_address_mode), PW_ENUM_SAMPLER_ADDRESS_MODE},
    {"tAddressMode", JOB_KEY_ENUM, AT(t_address_mode), PW_ENUM_SAMPLER_ADDRESS_MODE},
    {"rAddressMode", JOB_KEY_ENUM, AT(r_address_mode), PW_ENUM_SAMPLER_ADDRESS_MODE},
    {"borderColor", JOB_KEY_ENUM, AT(border_color), PW_ENUM_SAMPLER_BORDER_COLOR},
    {"compareFunction", JOB_KEY_ENUM, AT(compare_function), PW_ENUM_COMPARE_FUNCTION},
    {"maxAnisotropy", JOB_KEY_POSITIVE, AT(max_anisotropy)},
    {"normalizedCoordinates", JOB_KEY_NOT, AT(pixel_coordinates)},
    {"lodMinClamp", JOB_KEY_FLOAT, AT(lod_min_clamp)},
    {"lodMaxClamp", JOB_KEY_FLOAT, AT(lod_max_clamp)},
    {"lodAverage", JOB_KEY_BOOL, JOB_HINT},
    {"supportArgumentBuffers", JOB_KEY_BOOL, JOB_HINT},
    {"label", JOB_KEY_STRING, AT(label)},
    {0},
};

pw_sampler *job_read_sampler(struct job *job, const struct job_node *node) {
    if (node->kind == JOB_NODE_SCALAR) {
        return job_find_resource(job, node, JOB_SAMPLER)->handle;
    }
    pw_sampler_descriptor *descriptor = ARENA_NEW(&job->scratch.arena, pw_sampler_descriptor);
    job_read_keys(job, node, job_sampler_keys, descriptor);
    descriptor->has_lod_max_clamp = job_find(node, "lodMaxClamp") != NULL;
    void **sampler = job_shared_object(job, "sampler", descriptor, sizeof *descriptor);
    if (!*sampler) {
        *sampler = job_keep(job, node, pw_sampler_create(job->device, descriptor, &job->api_error));
    }
    return *sampler;
}

void job_create_sampler(struct job *job, struct job_resource *sampler) {
    job_expect_kind(job, sampler->node, JOB_NODE_MAP);
    sampler->handle = job_read_sampler(job, sampler->node);
}
