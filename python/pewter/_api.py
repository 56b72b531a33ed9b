"""The C API, generated from include/pewter by `make generate`. Do not edit."""

import ctypes as ct
from typing import Any

ABI_VERSION = 1

IMAGE_MAX_SIZE = 16384
NO_DRAW = 4294967295
MATERIAL_MAP_COUNT = 9
INDEX_FROM_FUNCTION_CONSTANT = 4294967295
INDEX_ABSENT = 4294967294
TEXTURE_FILE_MAX_LEVELS = 15
MAX_BUFFERS = 31
MAX_TEXTURES = 128
MAX_SAMPLERS = 16
MAX_VERTEX_ATTRIBUTES = 31
MAX_COLOR_ATTACHMENTS = 8
MAX_VIEWPORTS = 16
MAX_VERTEX_AMPLIFICATION_COUNT = 8
MAX_TESSELLATION_FACTOR = 64
MAX_CONTROL_POINTS = 32
MAX_MESH_VERTICES = 256
MAX_MESH_PRIMITIVES = 512
MAX_PAYLOAD_LENGTH = 16384
MAX_INLINE_BYTES = 4096
MAX_THREADS_PER_THREADGROUP = 1024
MAX_THREADGROUP_MEMORY = 32768
MAX_TILE_SIZE = 32
MAX_IMAGEBLOCK_SAMPLE_LENGTH = 64
MAX_TEXTURE_SIZE = 16384
MAX_TEXTURE_SIZE_3D = 2048
MAX_TEXTURE_LAYERS = 2048
MAX_MIPMAP_LEVELS = 15
COMPARE_FUNCTION_DEFAULT = 0
COMPARE_FUNCTION_NEVER = 1
COMPARE_FUNCTION_LESS = 2
COMPARE_FUNCTION_EQUAL = 3
COMPARE_FUNCTION_LESS_EQUAL = 4
COMPARE_FUNCTION_GREATER = 5
COMPARE_FUNCTION_NOT_EQUAL = 6
COMPARE_FUNCTION_GREATER_EQUAL = 7
COMPARE_FUNCTION_ALWAYS = 8
MAX_STRUCTURE_PRIMITIVES = 268435456
MAX_STRUCTURE_GEOMETRIES = 16777216
MAX_STRUCTURE_INSTANCES = 16777216
MAX_MOTION_KEYFRAMES = 65536
GEOMETRY_TYPE_TRIANGLE = 0
GEOMETRY_TYPE_BOUNDING_BOX = 1
GEOMETRY_TYPE_CURVE = 2
MATRIX_LAYOUT_COLUMN_MAJOR = 0
MATRIX_LAYOUT_ROW_MAJOR = 1
CURVE_TYPE_ROUND = 0
CURVE_TYPE_FLAT = 1
CURVE_BASIS_BSPLINE = 0
CURVE_BASIS_CATMULL_ROM = 1
CURVE_BASIS_LINEAR = 2
CURVE_BASIS_BEZIER = 3
CURVE_END_CAPS_NONE = 0
CURVE_END_CAPS_DISK = 1
CURVE_END_CAPS_SPHERE = 2
MOTION_BORDER_MODE_CLAMP = 0
MOTION_BORDER_MODE_VANISH = 1
INSTANCE_OPTION_DISABLE_TRIANGLE_CULLING = 1
INSTANCE_OPTION_TRIANGLE_FRONT_FACING_WINDING_COUNTER_CLOCKWISE = 2
INSTANCE_OPTION_OPAQUE = 4
INSTANCE_OPTION_NON_OPAQUE = 8
INSTANCE_DESCRIPTOR_TYPE_PLAIN = 0
INSTANCE_DESCRIPTOR_TYPE_USER_ID = 1
INSTANCE_DESCRIPTOR_TYPE_MOTION = 2
INSTANCE_DESCRIPTOR_TYPE_INDIRECT = 3
INSTANCE_DESCRIPTOR_TYPE_INDIRECT_MOTION = 4
TRANSFORM_TYPE_PACKED_FLOAT4X3 = 0
TRANSFORM_TYPE_COMPONENT = 1
ACCELERATION_STRUCTURE_USAGE_REFIT = 1
ACCELERATION_STRUCTURE_USAGE_PREFER_FAST_BUILD = 2
ACCELERATION_STRUCTURE_USAGE_EXTENDED_LIMITS = 4
ACCELERATION_STRUCTURE_USAGE_PREFER_FAST_INTERSECTION = 16
ACCELERATION_STRUCTURE_USAGE_MINIMIZE_MEMORY = 32
REFIT_OPTION_VERTEX_DATA = 1
REFIT_OPTION_PER_PRIMITIVE_DATA = 2
COMMAND_BUFFER_STATUS_NOT_ENQUEUED = 0
COMMAND_BUFFER_STATUS_ENQUEUED = 1
COMMAND_BUFFER_STATUS_COMMITTED = 2
COMMAND_BUFFER_STATUS_SCHEDULED = 3
COMMAND_BUFFER_STATUS_COMPLETED = 4
COMMAND_BUFFER_STATUS_ERROR = 5
COUNTER_VERTEX_INVOCATIONS = 0
COUNTER_KERNEL_INVOCATIONS = 1
COUNTER_QUADS = 2
COUNTER_FRAGMENT_INVOCATIONS = 3
COUNTER_HELPER_INVOCATIONS = 4
COUNTER_EARLY_DEPTH_REJECTED = 5
COUNTER_HIDDEN_SURFACE_REMOVED = 6
COUNTER_BYTES_LOADED = 7
COUNTER_BYTES_STORED = 8
COUNTER_PRIMITIVES = 9
COUNTER_CULLED_PRIMITIVES = 10
COUNTER_CLIPPED_PRIMITIVES = 11
MAX_COUNTERS = 16
DEVICE_KIND_CPU = 0
DEVICE_KIND_VULKAN = 1
SCHEDULE_FORWARD = 0
SCHEDULE_REVERSE = 1
SCHEDULE_RANDOM = 2
FEATURE_SIMD_WIDTH_32 = 1
FEATURE_SMALL_TYPES = 2
FEATURE_INT64 = 4
FEATURE_MSAA_2X = 8
FEATURE_MSAA_4X = 16
FEATURE_FRAMEBUFFER_READS = 32
FEATURE_RASTER_ORDER_GROUPS = 64
FEATURE_ARGUMENT_BUFFER_TEXTURES = 128
FEATURE_NO_COPY_BUFFERS = 256
FEATURE_SHADER_REPORTS = 512
FEATURE_SHADER_LOG = 1024
FEATURE_TRACE = 2048
FEATURE_DRAW_INSPECTION = 4096
FEATURE_LINE_COUNTS = 8192
GPU_FAMILY_APPLE1 = 1001
GPU_FAMILY_APPLE2 = 1002
GPU_FAMILY_APPLE3 = 1003
GPU_FAMILY_APPLE4 = 1004
GPU_FAMILY_APPLE5 = 1005
GPU_FAMILY_APPLE6 = 1006
GPU_FAMILY_APPLE7 = 1007
GPU_FAMILY_APPLE8 = 1008
GPU_FAMILY_APPLE9 = 1009
GPU_FAMILY_MAC1 = 2001
GPU_FAMILY_MAC2 = 2002
GPU_FAMILY_COMMON1 = 3001
GPU_FAMILY_COMMON2 = 3002
GPU_FAMILY_COMMON3 = 3003
GPU_FAMILY_METAL3 = 5001
CAPABILITY_32_BIT_FLOAT_FILTERING = 0
CAPABILITY_32_BIT_MSAA = 1
CAPABILITY_QUERY_TEXTURE_LOD = 2
CAPABILITY_RASTER_ORDER_GROUPS = 3
CAPABILITY_PULL_MODEL_INTERPOLATION = 4
CAPABILITY_BARYCENTRIC_COORDINATES = 5
CAPABILITY_PROGRAMMABLE_SAMPLE_POSITIONS = 6
CAPABILITY_DEPTH24_STENCIL8 = 7
CAPABILITY_BC_TEXTURE_COMPRESSION = 8
CAPABILITY_RAYTRACING = 9
CAPABILITY_PRIMITIVE_MOTION_BLUR = 10
CAPABILITY_FUNCTION_POINTERS = 11
CAPABILITY_DYNAMIC_LIBRARIES = 12
CAPABILITY_VERTEX_AMPLIFICATION = 13
CAPABILITY_RASTERIZATION_RATE_MAPS = 14
CAPABILITY_COUNTER_SAMPLING = 15
RESOURCE_USAGE_READ = 1
RESOURCE_USAGE_WRITE = 2
LOAD_ACTION_DEFAULT = 0
LOAD_ACTION_DONT_CARE = 1
LOAD_ACTION_LOAD = 2
LOAD_ACTION_CLEAR = 3
STORE_ACTION_DEFAULT = 0
STORE_ACTION_DONT_CARE = 1
STORE_ACTION_STORE = 2
STORE_ACTION_MULTISAMPLE_RESOLVE = 3
STORE_ACTION_STORE_AND_MULTISAMPLE_RESOLVE = 4
STORE_ACTION_UNKNOWN = 5
DEPTH_RESOLVE_FILTER_SAMPLE0 = 0
DEPTH_RESOLVE_FILTER_MIN = 1
DEPTH_RESOLVE_FILTER_MAX = 2
STENCIL_RESOLVE_FILTER_SAMPLE0 = 0
STENCIL_RESOLVE_FILTER_DEPTH_RESOLVED_SAMPLE = 1
PRIMITIVE_TYPE_TRIANGLE = 0
PRIMITIVE_TYPE_TRIANGLE_STRIP = 1
PRIMITIVE_TYPE_LINE = 2
PRIMITIVE_TYPE_LINE_STRIP = 3
PRIMITIVE_TYPE_POINT = 4
INDEX_TYPE_UINT16 = 0
INDEX_TYPE_UINT32 = 1
CULL_MODE_NONE = 0
CULL_MODE_FRONT = 1
CULL_MODE_BACK = 2
WINDING_CLOCKWISE = 0
WINDING_COUNTER_CLOCKWISE = 1
TRIANGLE_FILL_MODE_FILL = 0
TRIANGLE_FILL_MODE_LINES = 1
DEPTH_CLIP_MODE_CLIP = 0
DEPTH_CLIP_MODE_CLAMP = 1
VISIBILITY_RESULT_MODE_DISABLED = 0
VISIBILITY_RESULT_MODE_BOOLEAN = 1
VISIBILITY_RESULT_MODE_COUNTING = 2
RENDER_STAGE_VERTEX = 0
RENDER_STAGE_OBJECT = 1
RENDER_STAGE_MESH = 2
RENDER_STAGE_FRAGMENT = 3
RENDER_STAGE_TILE = 4
RENDER_STAGE_COUNT = 5
DISPATCH_TYPE_SERIAL = 0
DISPATCH_TYPE_CONCURRENT = 1
BLIT_OPTION_NONE = 0
BLIT_OPTION_DEPTH_FROM_DEPTH_STENCIL = 1
BLIT_OPTION_STENCIL_FROM_DEPTH_STENCIL = 2
STATUS_OK = 0
STATUS_INVALID = 1
STATUS_UNSUPPORTED = 2
STATUS_OUT_OF_MEMORY = 3
STATUS_FILE = 4
STATUS_EXECUTION = 5
STATUS_TIMEOUT = 6
STATUS_CANCELLED = 7
STATUS_INTERNAL = 8
PIXEL_FORMAT_INVALID = 0
PIXEL_FORMAT_A8_UNORM = 1
PIXEL_FORMAT_R8_UNORM = 2
PIXEL_FORMAT_R8_UNORM_SRGB = 3
PIXEL_FORMAT_R8_SNORM = 4
PIXEL_FORMAT_R8_UINT = 5
PIXEL_FORMAT_R8_SINT = 6
PIXEL_FORMAT_R16_UNORM = 7
PIXEL_FORMAT_R16_SNORM = 8
PIXEL_FORMAT_R16_UINT = 9
PIXEL_FORMAT_R16_SINT = 10
PIXEL_FORMAT_R16_FLOAT = 11
PIXEL_FORMAT_R32_UINT = 12
PIXEL_FORMAT_R32_SINT = 13
PIXEL_FORMAT_R32_FLOAT = 14
PIXEL_FORMAT_RG8_UNORM = 15
PIXEL_FORMAT_RG8_UNORM_SRGB = 16
PIXEL_FORMAT_RG8_SNORM = 17
PIXEL_FORMAT_RG8_UINT = 18
PIXEL_FORMAT_RG8_SINT = 19
PIXEL_FORMAT_RG16_UNORM = 20
PIXEL_FORMAT_RG16_SNORM = 21
PIXEL_FORMAT_RG16_UINT = 22
PIXEL_FORMAT_RG16_SINT = 23
PIXEL_FORMAT_RG16_FLOAT = 24
PIXEL_FORMAT_RG32_UINT = 25
PIXEL_FORMAT_RG32_SINT = 26
PIXEL_FORMAT_RG32_FLOAT = 27
PIXEL_FORMAT_RGBA8_UNORM = 28
PIXEL_FORMAT_RGBA8_UNORM_SRGB = 29
PIXEL_FORMAT_RGBA8_SNORM = 30
PIXEL_FORMAT_RGBA8_UINT = 31
PIXEL_FORMAT_RGBA8_SINT = 32
PIXEL_FORMAT_RGBA16_UNORM = 33
PIXEL_FORMAT_RGBA16_SNORM = 34
PIXEL_FORMAT_RGBA16_UINT = 35
PIXEL_FORMAT_RGBA16_SINT = 36
PIXEL_FORMAT_RGBA16_FLOAT = 37
PIXEL_FORMAT_RGBA32_UINT = 38
PIXEL_FORMAT_RGBA32_SINT = 39
PIXEL_FORMAT_RGBA32_FLOAT = 40
PIXEL_FORMAT_BGRA8_UNORM = 41
PIXEL_FORMAT_BGRA8_UNORM_SRGB = 42
PIXEL_FORMAT_B5G6R5_UNORM = 43
PIXEL_FORMAT_A1BGR5_UNORM = 44
PIXEL_FORMAT_ABGR4_UNORM = 45
PIXEL_FORMAT_BGR5A1_UNORM = 46
PIXEL_FORMAT_RGB10A2_UNORM = 47
PIXEL_FORMAT_RGB10A2_UINT = 48
PIXEL_FORMAT_BGR10A2_UNORM = 49
PIXEL_FORMAT_RG11B10_FLOAT = 50
PIXEL_FORMAT_RGB9E5_FLOAT = 51
PIXEL_FORMAT_DEPTH16_UNORM = 52
PIXEL_FORMAT_DEPTH32_FLOAT = 53
PIXEL_FORMAT_STENCIL8 = 54
PIXEL_FORMAT_DEPTH32_FLOAT_STENCIL8 = 55
PIXEL_FORMAT_X32_STENCIL8 = 56
PIXEL_FORMAT_BGR10_XR = 57
PIXEL_FORMAT_BGR10_XR_SRGB = 58
PIXEL_FORMAT_BGRA10_XR = 59
PIXEL_FORMAT_BGRA10_XR_SRGB = 60
PIXEL_FORMAT_BC1_RGBA = 61
PIXEL_FORMAT_BC1_RGBA_SRGB = 62
PIXEL_FORMAT_BC2_RGBA = 63
PIXEL_FORMAT_BC2_RGBA_SRGB = 64
PIXEL_FORMAT_BC3_RGBA = 65
PIXEL_FORMAT_BC3_RGBA_SRGB = 66
PIXEL_FORMAT_BC4_R_UNORM = 67
PIXEL_FORMAT_BC4_R_SNORM = 68
PIXEL_FORMAT_BC5_RG_UNORM = 69
PIXEL_FORMAT_BC5_RG_SNORM = 70
PIXEL_FORMAT_BC6H_RGB_FLOAT = 71
PIXEL_FORMAT_BC6H_RGB_UFLOAT = 72
PIXEL_FORMAT_BC7_RGBA_UNORM = 73
PIXEL_FORMAT_BC7_RGBA_UNORM_SRGB = 74
PIXEL_FORMAT_EAC_R11_UNORM = 75
PIXEL_FORMAT_EAC_R11_SNORM = 76
PIXEL_FORMAT_EAC_RG11_UNORM = 77
PIXEL_FORMAT_EAC_RG11_SNORM = 78
PIXEL_FORMAT_EAC_RGBA8 = 79
PIXEL_FORMAT_EAC_RGBA8_SRGB = 80
PIXEL_FORMAT_ETC2_RGB8 = 81
PIXEL_FORMAT_ETC2_RGB8_SRGB = 82
PIXEL_FORMAT_ETC2_RGB8A1 = 83
PIXEL_FORMAT_ETC2_RGB8A1_SRGB = 84
PIXEL_FORMAT_ASTC_4X4_LDR = 85
PIXEL_FORMAT_ASTC_4X4_SRGB = 86
PIXEL_FORMAT_ASTC_4X4_HDR = 87
PIXEL_FORMAT_ASTC_5X4_LDR = 88
PIXEL_FORMAT_ASTC_5X4_SRGB = 89
PIXEL_FORMAT_ASTC_5X4_HDR = 90
PIXEL_FORMAT_ASTC_5X5_LDR = 91
PIXEL_FORMAT_ASTC_5X5_SRGB = 92
PIXEL_FORMAT_ASTC_5X5_HDR = 93
PIXEL_FORMAT_ASTC_6X5_LDR = 94
PIXEL_FORMAT_ASTC_6X5_SRGB = 95
PIXEL_FORMAT_ASTC_6X5_HDR = 96
PIXEL_FORMAT_ASTC_6X6_LDR = 97
PIXEL_FORMAT_ASTC_6X6_SRGB = 98
PIXEL_FORMAT_ASTC_6X6_HDR = 99
PIXEL_FORMAT_ASTC_8X5_LDR = 100
PIXEL_FORMAT_ASTC_8X5_SRGB = 101
PIXEL_FORMAT_ASTC_8X5_HDR = 102
PIXEL_FORMAT_ASTC_8X6_LDR = 103
PIXEL_FORMAT_ASTC_8X6_SRGB = 104
PIXEL_FORMAT_ASTC_8X6_HDR = 105
PIXEL_FORMAT_ASTC_8X8_LDR = 106
PIXEL_FORMAT_ASTC_8X8_SRGB = 107
PIXEL_FORMAT_ASTC_8X8_HDR = 108
PIXEL_FORMAT_ASTC_10X5_LDR = 109
PIXEL_FORMAT_ASTC_10X5_SRGB = 110
PIXEL_FORMAT_ASTC_10X5_HDR = 111
PIXEL_FORMAT_ASTC_10X6_LDR = 112
PIXEL_FORMAT_ASTC_10X6_SRGB = 113
PIXEL_FORMAT_ASTC_10X6_HDR = 114
PIXEL_FORMAT_ASTC_10X8_LDR = 115
PIXEL_FORMAT_ASTC_10X8_SRGB = 116
PIXEL_FORMAT_ASTC_10X8_HDR = 117
PIXEL_FORMAT_ASTC_10X10_LDR = 118
PIXEL_FORMAT_ASTC_10X10_SRGB = 119
PIXEL_FORMAT_ASTC_10X10_HDR = 120
PIXEL_FORMAT_ASTC_12X10_LDR = 121
PIXEL_FORMAT_ASTC_12X10_SRGB = 122
PIXEL_FORMAT_ASTC_12X10_HDR = 123
PIXEL_FORMAT_ASTC_12X12_LDR = 124
PIXEL_FORMAT_ASTC_12X12_SRGB = 125
PIXEL_FORMAT_ASTC_12X12_HDR = 126
PIXEL_FORMAT_GBGR422 = 127
PIXEL_FORMAT_BGRG422 = 128
VERTEX_FORMAT_INVALID = 0
VERTEX_FORMAT_UCHAR = 1
VERTEX_FORMAT_UCHAR2 = 2
VERTEX_FORMAT_UCHAR3 = 3
VERTEX_FORMAT_UCHAR4 = 4
VERTEX_FORMAT_UCHAR_NORMALIZED = 5
VERTEX_FORMAT_UCHAR2_NORMALIZED = 6
VERTEX_FORMAT_UCHAR3_NORMALIZED = 7
VERTEX_FORMAT_UCHAR4_NORMALIZED = 8
VERTEX_FORMAT_CHAR = 9
VERTEX_FORMAT_CHAR2 = 10
VERTEX_FORMAT_CHAR3 = 11
VERTEX_FORMAT_CHAR4 = 12
VERTEX_FORMAT_CHAR_NORMALIZED = 13
VERTEX_FORMAT_CHAR2_NORMALIZED = 14
VERTEX_FORMAT_CHAR3_NORMALIZED = 15
VERTEX_FORMAT_CHAR4_NORMALIZED = 16
VERTEX_FORMAT_USHORT = 17
VERTEX_FORMAT_USHORT2 = 18
VERTEX_FORMAT_USHORT3 = 19
VERTEX_FORMAT_USHORT4 = 20
VERTEX_FORMAT_USHORT_NORMALIZED = 21
VERTEX_FORMAT_USHORT2_NORMALIZED = 22
VERTEX_FORMAT_USHORT3_NORMALIZED = 23
VERTEX_FORMAT_USHORT4_NORMALIZED = 24
VERTEX_FORMAT_SHORT = 25
VERTEX_FORMAT_SHORT2 = 26
VERTEX_FORMAT_SHORT3 = 27
VERTEX_FORMAT_SHORT4 = 28
VERTEX_FORMAT_SHORT_NORMALIZED = 29
VERTEX_FORMAT_SHORT2_NORMALIZED = 30
VERTEX_FORMAT_SHORT3_NORMALIZED = 31
VERTEX_FORMAT_SHORT4_NORMALIZED = 32
VERTEX_FORMAT_HALF = 33
VERTEX_FORMAT_HALF2 = 34
VERTEX_FORMAT_HALF3 = 35
VERTEX_FORMAT_HALF4 = 36
VERTEX_FORMAT_FLOAT = 37
VERTEX_FORMAT_FLOAT2 = 38
VERTEX_FORMAT_FLOAT3 = 39
VERTEX_FORMAT_FLOAT4 = 40
VERTEX_FORMAT_INT = 41
VERTEX_FORMAT_INT2 = 42
VERTEX_FORMAT_INT3 = 43
VERTEX_FORMAT_INT4 = 44
VERTEX_FORMAT_UINT = 45
VERTEX_FORMAT_UINT2 = 46
VERTEX_FORMAT_UINT3 = 47
VERTEX_FORMAT_UINT4 = 48
VERTEX_FORMAT_INT1010102_NORMALIZED = 49
VERTEX_FORMAT_UINT1010102_NORMALIZED = 50
VERTEX_FORMAT_UCHAR4_NORMALIZED_BGRA = 51
VERTEX_FORMAT_FLOAT_RG11B10 = 52
VERTEX_FORMAT_FLOAT_RGB9E5 = 53
FUNCTION_TABLE_VISIBLE = 0
FUNCTION_TABLE_INTERSECTION = 1
IMAGE_TYPE_UINT8 = 0
IMAGE_TYPE_UINT16 = 1
IMAGE_TYPE_FLOAT32 = 2
IMAGE_TRANSFER_NONE = 0
IMAGE_TRANSFER_DECODE_SRGB = 1
IMAGE_TRANSFER_ENCODE_SRGB = 2
INDIRECT_COMMAND_TYPE_DRAW = 1
INDIRECT_COMMAND_TYPE_DRAW_INDEXED = 2
INDIRECT_COMMAND_TYPE_DRAW_PATCHES = 4
INDIRECT_COMMAND_TYPE_DRAW_INDEXED_PATCHES = 8
INDIRECT_COMMAND_TYPE_CONCURRENT_DISPATCH = 32
INDIRECT_COMMAND_TYPE_CONCURRENT_DISPATCH_THREADS = 64
INDIRECT_COMMAND_TYPE_DRAW_MESH_THREADGROUPS = 128
INDIRECT_COMMAND_TYPE_DRAW_MESH_THREADS = 256
OUTCOME_MISSED = 0
OUTCOME_CULLED = 1
OUTCOME_CLIPPED = 2
OUTCOME_SCISSORED = 3
OUTCOME_STENCIL_FAILED = 4
OUTCOME_DEPTH_FAILED = 5
OUTCOME_DISCARDED = 6
OUTCOME_HIDDEN = 7
OUTCOME_DRAWN = 8
PATCH_DEPTH = 8
PATCH_STENCIL = 9
PATCH_FRAGMENT_COUNTS = 10
PATCH_SIZE = 64
CODE_KIND_FUNCTION = 0
CODE_KIND_STATEMENT = 1
CODE_KIND_BRANCH = 2
CODE_KIND_ACCESS = 3
JOB_MESSAGE_ERROR = 0
JOB_MESSAGE_WARNING = 1
JOB_MESSAGE_NOTE = 2
JOB_MESSAGE_OUTPUT = 3
SEVERITY_NOTE = 0
SEVERITY_WARNING = 1
SEVERITY_UNSUPPORTED = 2
SEVERITY_ERROR = 3
TRANSLATION_IR = 0
TRANSLATION_SPIRV = 1
MAX_MESH_GRID_LENGTH = 65535
MAX_MESH_GRID_THREADGROUPS = 1048575
MATERIAL_MAP_COLOR = 0
MATERIAL_MAP_EMISSIVE = 1
MATERIAL_MAP_NORMAL = 2
MATERIAL_MAP_BUMP = 3
MATERIAL_MAP_OPACITY = 4
MATERIAL_MAP_ROUGHNESS = 5
MATERIAL_MAP_METALLIC = 6
MATERIAL_MAP_SPECULAR = 7
MATERIAL_MAP_OCCLUSION = 8
VERTEX_SEMANTIC_DEFAULT = 0
VERTEX_SEMANTIC_POSITION = 1
VERTEX_SEMANTIC_NORMAL = 2
VERTEX_SEMANTIC_TEXTURE_COORDINATE = 3
VERTEX_SEMANTIC_TANGENT = 4
VERTEX_SEMANTIC_BITANGENT = 5
VERTEX_SEMANTIC_COLOR = 6
VERTEX_SEMANTIC_SECOND_TEXTURE_COORDINATE = 7
ENUM_PIXEL_FORMAT = 0
ENUM_VERTEX_FORMAT = 1
ENUM_DEVICE_KIND = 2
ENUM_FEATURE = 3
ENUM_COUNTER = 4
ENUM_COMPARE_FUNCTION = 5
ENUM_STORAGE_MODE = 6
ENUM_HEAP_TYPE = 7
ENUM_TEXTURE_TYPE = 8
ENUM_TEXTURE_USAGE = 9
ENUM_TEXTURE_SWIZZLE = 10
ENUM_SAMPLER_FILTER = 11
ENUM_SAMPLER_MIP_FILTER = 12
ENUM_SAMPLER_ADDRESS_MODE = 13
ENUM_SAMPLER_BORDER_COLOR = 14
ENUM_VERTEX_STEP_FUNCTION = 15
ENUM_BLEND_FACTOR = 16
ENUM_BLEND_OPERATION = 17
ENUM_COLOR_WRITE_MASK = 18
ENUM_PRIMITIVE_TOPOLOGY = 19
ENUM_STENCIL_OPERATION = 20
ENUM_LOAD_ACTION = 21
ENUM_STORE_ACTION = 22
ENUM_DEPTH_RESOLVE_FILTER = 23
ENUM_STENCIL_RESOLVE_FILTER = 24
ENUM_PRIMITIVE_TYPE = 25
ENUM_INDEX_TYPE = 26
ENUM_CULL_MODE = 27
ENUM_WINDING = 28
ENUM_TRIANGLE_FILL_MODE = 29
ENUM_DEPTH_CLIP_MODE = 30
ENUM_VISIBILITY_RESULT_MODE = 31
ENUM_BLIT_OPTION = 32
ENUM_RENDER_STAGE = 33
ENUM_INDIRECT_COMMAND_TYPE = 34
ENUM_TENSOR_DATA_TYPE = 35
ENUM_TENSOR_USAGE = 36
ENUM_TESSELLATION_PARTITION_MODE = 37
ENUM_TESSELLATION_FACTOR_STEP_FUNCTION = 38
ENUM_CONTROL_POINT_INDEX_TYPE = 39
ENUM_MATRIX_LAYOUT = 40
ENUM_CURVE_TYPE = 41
ENUM_CURVE_BASIS = 42
ENUM_CURVE_END_CAPS = 43
ENUM_MOTION_BORDER_MODE = 44
ENUM_INSTANCE_DESCRIPTOR_TYPE = 45
ENUM_TRANSFORM_TYPE = 46
ENUM_ACCELERATION_STRUCTURE_USAGE = 47
DEFAULT_CALL_STACK_DEPTH = 64
MAX_CALL_STACK_DEPTH = 4096
VERTEX_STEP_FUNCTION_PER_VERTEX = 0
VERTEX_STEP_FUNCTION_PER_INSTANCE = 1
VERTEX_STEP_FUNCTION_CONSTANT = 2
VERTEX_STEP_FUNCTION_THREAD_POSITION_IN_GRID_X = 3
VERTEX_STEP_FUNCTION_THREAD_POSITION_IN_GRID_Y = 4
VERTEX_STEP_FUNCTION_PER_PATCH = 5
VERTEX_STEP_FUNCTION_PER_PATCH_CONTROL_POINT = 6
BLEND_FACTOR_DEFAULT = 0
BLEND_FACTOR_ZERO = 1
BLEND_FACTOR_ONE = 2
BLEND_FACTOR_SOURCE_COLOR = 3
BLEND_FACTOR_ONE_MINUS_SOURCE_COLOR = 4
BLEND_FACTOR_SOURCE_ALPHA = 5
BLEND_FACTOR_ONE_MINUS_SOURCE_ALPHA = 6
BLEND_FACTOR_DESTINATION_COLOR = 7
BLEND_FACTOR_ONE_MINUS_DESTINATION_COLOR = 8
BLEND_FACTOR_DESTINATION_ALPHA = 9
BLEND_FACTOR_ONE_MINUS_DESTINATION_ALPHA = 10
BLEND_FACTOR_SOURCE_ALPHA_SATURATED = 11
BLEND_FACTOR_BLEND_COLOR = 12
BLEND_FACTOR_ONE_MINUS_BLEND_COLOR = 13
BLEND_FACTOR_BLEND_ALPHA = 14
BLEND_FACTOR_ONE_MINUS_BLEND_ALPHA = 15
BLEND_FACTOR_SOURCE1_COLOR = 16
BLEND_FACTOR_ONE_MINUS_SOURCE1_COLOR = 17
BLEND_FACTOR_SOURCE1_ALPHA = 18
BLEND_FACTOR_ONE_MINUS_SOURCE1_ALPHA = 19
BLEND_OPERATION_ADD = 0
BLEND_OPERATION_SUBTRACT = 1
BLEND_OPERATION_REVERSE_SUBTRACT = 2
BLEND_OPERATION_MIN = 3
BLEND_OPERATION_MAX = 4
COLOR_WRITE_MASK_RED = 1
COLOR_WRITE_MASK_GREEN = 2
COLOR_WRITE_MASK_BLUE = 4
COLOR_WRITE_MASK_ALPHA = 8
COLOR_WRITE_MASK_ALL = 15
COLOR_WRITE_MASK_NONE = 16
TESSELLATION_PARTITION_MODE_POW2 = 0
TESSELLATION_PARTITION_MODE_INTEGER = 1
TESSELLATION_PARTITION_MODE_FRACTIONAL_ODD = 2
TESSELLATION_PARTITION_MODE_FRACTIONAL_EVEN = 3
TESSELLATION_FACTOR_STEP_FUNCTION_CONSTANT = 0
TESSELLATION_FACTOR_STEP_FUNCTION_PER_PATCH = 1
TESSELLATION_FACTOR_STEP_FUNCTION_PER_INSTANCE = 2
TESSELLATION_FACTOR_STEP_FUNCTION_PER_PATCH_AND_PER_INSTANCE = 3
CONTROL_POINT_INDEX_TYPE_NONE = 0
CONTROL_POINT_INDEX_TYPE_UINT16 = 1
CONTROL_POINT_INDEX_TYPE_UINT32 = 2
PRIMITIVE_TOPOLOGY_UNSPECIFIED = 0
PRIMITIVE_TOPOLOGY_POINT = 1
PRIMITIVE_TOPOLOGY_LINE = 2
PRIMITIVE_TOPOLOGY_TRIANGLE = 3
STENCIL_OPERATION_KEEP = 0
STENCIL_OPERATION_ZERO = 1
STENCIL_OPERATION_REPLACE = 2
STENCIL_OPERATION_INCREMENT_CLAMP = 3
STENCIL_OPERATION_DECREMENT_CLAMP = 4
STENCIL_OPERATION_INVERT = 5
STENCIL_OPERATION_INCREMENT_WRAP = 6
STENCIL_OPERATION_DECREMENT_WRAP = 7
STENCIL_MASK_NONE = 256
TONE_CURVE_ACES = 0
TONE_CURVE_REINHARD = 1
TONE_CURVE_AGX = 2
TONE_CURVE_NEUTRAL = 3
TONE_CURVE_NONE = 4
POST_METHOD_AUTOMATIC = 0
POST_METHOD_KERNEL = 1
POST_METHOD_TRIANGLE = 2
FUNCTION_TYPE_VERTEX = 1
FUNCTION_TYPE_FRAGMENT = 2
FUNCTION_TYPE_KERNEL = 3
FUNCTION_TYPE_OTHER = 4
FUNCTION_TYPE_VISIBLE = 5
FUNCTION_TYPE_INTERSECTION = 6
FUNCTION_TYPE_MESH = 7
FUNCTION_TYPE_OBJECT = 8
PATCH_TYPE_NONE = 0
PATCH_TYPE_TRIANGLE = 1
PATCH_TYPE_QUAD = 2
SCALAR_TYPE_NONE = 0
SCALAR_TYPE_BOOL = 1
SCALAR_TYPE_CHAR = 2
SCALAR_TYPE_UCHAR = 3
SCALAR_TYPE_SHORT = 4
SCALAR_TYPE_USHORT = 5
SCALAR_TYPE_INT = 6
SCALAR_TYPE_UINT = 7
SCALAR_TYPE_LONG = 8
SCALAR_TYPE_ULONG = 9
SCALAR_TYPE_HALF = 10
SCALAR_TYPE_BFLOAT = 11
SCALAR_TYPE_FLOAT = 12
SHADER_TEXTURE_1D = 0
SHADER_TEXTURE_1D_ARRAY = 1
SHADER_TEXTURE_2D = 2
SHADER_TEXTURE_2D_ARRAY = 3
SHADER_TEXTURE_2D_MULTISAMPLE = 4
SHADER_TEXTURE_CUBE = 5
SHADER_TEXTURE_CUBE_ARRAY = 6
SHADER_TEXTURE_3D = 7
SHADER_TEXTURE_2D_MULTISAMPLE_ARRAY = 8
SHADER_TEXTURE_BUFFER = 9
BINDING_ACCESS_READ_ONLY = 0
BINDING_ACCESS_READ_WRITE = 1
BINDING_ACCESS_WRITE_ONLY = 2
TYPE_KIND_OPAQUE = 0
TYPE_KIND_SCALAR = 1
TYPE_KIND_VECTOR = 2
TYPE_KIND_MATRIX = 3
TYPE_KIND_ENUM = 4
TYPE_KIND_ARRAY = 5
TYPE_KIND_STRUCT = 6
TYPE_KIND_POINTER = 7
TYPE_KIND_TEXTURE = 8
TYPE_KIND_SAMPLER = 9
TYPE_KIND_VISIBLE_FUNCTION_TABLE = 10
TYPE_KIND_INTERSECTION_FUNCTION_TABLE = 11
TYPE_KIND_PRIMITIVE_ACCELERATION_STRUCTURE = 12
TYPE_KIND_INSTANCE_ACCELERATION_STRUCTURE = 13
TYPE_KIND_TENSOR = 14
TYPE_KIND_INDIRECT_COMMAND_BUFFER = 15
TYPE_KIND_RENDER_PIPELINE = 16
TYPE_KIND_COMPUTE_PIPELINE = 17
TYPE_KIND_DEPTH_STENCIL_STATE = 18
BINDING_TYPE_BUFFER = 0
BINDING_TYPE_THREADGROUP_MEMORY = 1
BINDING_TYPE_TEXTURE = 2
BINDING_TYPE_SAMPLER = 3
BINDING_TYPE_IMAGEBLOCK_DATA = 16
BINDING_TYPE_IMAGEBLOCK = 17
BINDING_TYPE_VISIBLE_FUNCTION_TABLE = 24
BINDING_TYPE_PRIMITIVE_ACCELERATION_STRUCTURE = 25
BINDING_TYPE_INSTANCE_ACCELERATION_STRUCTURE = 26
BINDING_TYPE_INTERSECTION_FUNCTION_TABLE = 27
BINDING_TYPE_TENSOR = 37
BINDING_TYPE_OBJECT_PAYLOAD = 34
CONSTANT_USE_NONE = 0
CONSTANT_USE_REQUIRED = 1
CONSTANT_USE_OPTIONAL = 2
RENDERER_VIEW_PICTURE = 0
RENDERER_VIEW_OVERDRAW = 1
RENDERER_VIEW_QUADS = 2
RENDERER_VIEW_DEPTH = 3
RENDERER_VIEW_NORMALS = 4
RENDERER_VIEW_OCCLUSION = 5
RENDERER_VIEW_VELOCITY = 6
STORAGE_MODE_SHARED = 0
STORAGE_MODE_MANAGED = 1
STORAGE_MODE_PRIVATE = 2
STORAGE_MODE_MEMORYLESS = 3
HAZARD_TRACKING_MODE_DEFAULT = 0
HAZARD_TRACKING_MODE_UNTRACKED = 1
HAZARD_TRACKING_MODE_TRACKED = 2
HEAP_TYPE_AUTOMATIC = 0
HEAP_TYPE_PLACEMENT = 1
TEXTURE_TYPE_2D = 0
TEXTURE_TYPE_2D_ARRAY = 1
TEXTURE_TYPE_2D_MULTISAMPLE = 2
TEXTURE_TYPE_2D_MULTISAMPLE_ARRAY = 3
TEXTURE_TYPE_1D = 4
TEXTURE_TYPE_1D_ARRAY = 5
TEXTURE_TYPE_3D = 6
TEXTURE_TYPE_CUBE = 7
TEXTURE_TYPE_CUBE_ARRAY = 8
TEXTURE_TYPE_TEXTURE_BUFFER = 9
TEXTURE_USAGE_SHADER_READ = 1
TEXTURE_USAGE_SHADER_WRITE = 2
TEXTURE_USAGE_RENDER_TARGET = 4
TEXTURE_USAGE_PIXEL_FORMAT_VIEW = 8
TEXTURE_USAGE_SHADER_ATOMIC = 16
TEXTURE_USAGE_UNKNOWN = 32
TEXTURE_SWIZZLE_DEFAULT = 0
TEXTURE_SWIZZLE_ZERO = 1
TEXTURE_SWIZZLE_ONE = 2
TEXTURE_SWIZZLE_RED = 3
TEXTURE_SWIZZLE_GREEN = 4
TEXTURE_SWIZZLE_BLUE = 5
TEXTURE_SWIZZLE_ALPHA = 6
SAMPLER_FILTER_NEAREST = 0
SAMPLER_FILTER_LINEAR = 1
SAMPLER_MIP_FILTER_NOT_MIPMAPPED = 0
SAMPLER_MIP_FILTER_NEAREST = 1
SAMPLER_MIP_FILTER_LINEAR = 2
SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE = 0
SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE = 1
SAMPLER_ADDRESS_MODE_REPEAT = 2
SAMPLER_ADDRESS_MODE_MIRROR_REPEAT = 3
SAMPLER_ADDRESS_MODE_CLAMP_TO_ZERO = 4
SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER_COLOR = 5
SAMPLER_BORDER_COLOR_TRANSPARENT_BLACK = 0
SAMPLER_BORDER_COLOR_OPAQUE_BLACK = 1
SAMPLER_BORDER_COLOR_OPAQUE_WHITE = 2
MAX_STITCHING_INPUTS = 256
MAX_TENSOR_RANK = 16
TENSOR_DATA_TYPE_DEFAULT = 0
TENSOR_DATA_TYPE_FLOAT32 = 3
TENSOR_DATA_TYPE_FLOAT16 = 16
TENSOR_DATA_TYPE_INT32 = 29
TENSOR_DATA_TYPE_UINT32 = 33
TENSOR_DATA_TYPE_INT16 = 37
TENSOR_DATA_TYPE_UINT16 = 41
TENSOR_DATA_TYPE_INT8 = 45
TENSOR_DATA_TYPE_UINT8 = 49
TENSOR_DATA_TYPE_BFLOAT16 = 121
TENSOR_DATA_TYPE_METAL_FLOAT8_E5M2 = 141
TENSOR_DATA_TYPE_METAL_FLOAT8_E4M3 = 142
TENSOR_DATA_TYPE_INT4 = 143
TENSOR_DATA_TYPE_UINT4 = 144
TENSOR_DATA_TYPE_METAL_FLOAT4_E2M1 = 148
TENSOR_DATA_TYPE_UINT2 = 149
TENSOR_DATA_TYPE_INT2 = 150
TENSOR_USAGE_COMPUTE = 1
TENSOR_USAGE_RENDER = 2
TENSOR_USAGE_MACHINE_LEARNING = 4
WINDOW_EVENT_CLOSE = 0
WINDOW_EVENT_KEY = 1
WINDOW_EVENT_DRAG = 2
WINDOW_EVENT_SCROLL = 3
WINDOW_EVENT_REDRAW = 4


class Size(ct.Structure):
    """pw_size"""


class Origin(ct.Structure):
    """pw_origin"""


class BufferLocation(ct.Structure):
    """pw_buffer_location"""


class GeometryDescriptor(ct.Structure):
    """pw_geometry_descriptor"""


class MotionRange(ct.Structure):
    """pw_motion_range"""


class Instance(ct.Structure):
    """pw_instance"""


class MotionInstance(ct.Structure):
    """pw_motion_instance"""


class IndirectInstance(ct.Structure):
    """pw_indirect_instance"""


class IndirectMotionInstance(ct.Structure):
    """pw_indirect_motion_instance"""


class ComponentTransform(ct.Structure):
    """pw_component_transform"""


class InstancesDescriptor(ct.Structure):
    """pw_instances_descriptor"""


class AccelerationStructureDescriptor(ct.Structure):
    """pw_acceleration_structure_descriptor"""


class AccelerationStructureSizes(ct.Structure):
    """pw_acceleration_structure_sizes"""


class ArgumentDescriptor(ct.Structure):
    """pw_argument_descriptor"""


class KernelArgument(ct.Structure):
    """pw_kernel_argument"""


class KernelCall(ct.Structure):
    """pw_kernel_call"""


class CommandBufferDescriptor(ct.Structure):
    """pw_command_buffer_descriptor"""


class PassStatistics(ct.Structure):
    """pw_pass_statistics"""


class ShaderReport(ct.Structure):
    """pw_shader_report"""


class LineCounts(ct.Structure):
    """pw_line_counts"""


class DeviceDescriptor(ct.Structure):
    """pw_device_descriptor"""


class DeviceInfo(ct.Structure):
    """pw_device_info"""


class Attachment(ct.Structure):
    """pw_attachment"""


class RenderPassDescriptor(ct.Structure):
    """pw_render_pass_descriptor"""


class Viewport(ct.Structure):
    """pw_viewport"""


class ScissorRect(ct.Structure):
    """pw_scissor_rect"""


class Draw(ct.Structure):
    """pw_draw"""


class DrawIndirectArguments(ct.Structure):
    """pw_draw_indirect_arguments"""


class DrawIndexedIndirectArguments(ct.Structure):
    """pw_draw_indexed_indirect_arguments"""


class PatchDraw(ct.Structure):
    """pw_patch_draw"""


class PatchDrawIndirectArguments(ct.Structure):
    """pw_patch_draw_indirect_arguments"""


class ViewMapping(ct.Structure):
    """pw_view_mapping"""


class BufferTextureCopy(ct.Structure):
    """pw_buffer_texture_copy"""


class Error(ct.Structure):
    """pw_error"""


class Field(ct.Structure):
    """pw_field"""


class AdditionalFunctions(ct.Structure):
    """pw_additional_functions"""


class FunctionTableDescriptor(ct.Structure):
    """pw_function_table_descriptor"""


class Image(ct.Structure):
    """pw_image"""


class ImageTextureOptions(ct.Structure):
    """pw_image_texture_options"""


class IndirectCommandBufferDescriptor(ct.Structure):
    """pw_indirect_command_buffer_descriptor"""


class IndirectCommandRange(ct.Structure):
    """pw_indirect_command_range"""


class DrawStatistics(ct.Structure):
    """pw_draw_statistics"""


class StageValue(ct.Structure):
    """pw_stage_value"""


class StageValues(ct.Structure):
    """pw_stage_values"""


class Primitive(ct.Structure):
    """pw_primitive"""


class PixelEvent(ct.Structure):
    """pw_pixel_event"""


class AttachmentPatch(ct.Structure):
    """pw_attachment_patch"""


class Inspection(ct.Structure):
    """pw_inspection"""


class CodeCounts(ct.Structure):
    """pw_code_counts"""


class CodeSite(ct.Structure):
    """pw_code_site"""


class JobFrame(ct.Structure):
    """pw_job_frame"""


class JobOptions(ct.Structure):
    """pw_job_options"""


class Diagnostic(ct.Structure):
    """pw_diagnostic"""


class Source(ct.Structure):
    """pw_source"""


class CompileOptions(ct.Structure):
    """pw_compile_options"""


class LibraryDescriptor(ct.Structure):
    """pw_library_descriptor"""


class ConstantValue(ct.Structure):
    """pw_constant_value"""


class FunctionDescriptor(ct.Structure):
    """pw_function_descriptor"""


class MeshDraw(ct.Structure):
    """pw_mesh_draw"""


class ModelOptions(ct.Structure):
    """pw_model_options"""


class Material(ct.Structure):
    """pw_material"""


class ModelPart(ct.Structure):
    """pw_model_part"""


class MeshDescriptor(ct.Structure):
    """pw_mesh_descriptor"""


class Mesh(ct.Structure):
    """pw_mesh"""


class EnumEntry(ct.Structure):
    """pw_enum_entry"""


class FunctionGroup(ct.Structure):
    """pw_function_group"""


class LinkedFunctions(ct.Structure):
    """pw_linked_functions"""


class VertexAttribute(ct.Structure):
    """pw_vertex_attribute"""


class VertexBufferLayout(ct.Structure):
    """pw_vertex_buffer_layout"""


class VertexDescriptor(ct.Structure):
    """pw_vertex_descriptor"""


class PipelineColorAttachment(ct.Structure):
    """pw_pipeline_color_attachment"""


class TessellationDescriptor(ct.Structure):
    """pw_tessellation_descriptor"""


class ThreadgroupLimits(ct.Structure):
    """pw_threadgroup_limits"""


class RenderPipelineDescriptor(ct.Structure):
    """pw_render_pipeline_descriptor"""


class ComputePipelineDescriptor(ct.Structure):
    """pw_compute_pipeline_descriptor"""


class StencilDescriptor(ct.Structure):
    """pw_stencil_descriptor"""


class DepthStencilDescriptor(ct.Structure):
    """pw_depth_stencil_descriptor"""


class SsaoParameters(ct.Structure):
    """pw_ssao_parameters"""


class ReflectionParameters(ct.Structure):
    """pw_reflection_parameters"""


class DepthOfFieldParameters(ct.Structure):
    """pw_depth_of_field_parameters"""


class BloomParameters(ct.Structure):
    """pw_bloom_parameters"""


class MotionBlurParameters(ct.Structure):
    """pw_motion_blur_parameters"""


class GaussianBlurParameters(ct.Structure):
    """pw_gaussian_blur_parameters"""


class AutoExposureParameters(ct.Structure):
    """pw_auto_exposure_parameters"""


class ToneMapParameters(ct.Structure):
    """pw_tone_map_parameters"""


class FxaaParameters(ct.Structure):
    """pw_fxaa_parameters"""


class TaaParameters(ct.Structure):
    """pw_taa_parameters"""


class PostEffects(ct.Structure):
    """pw_post_effects"""


class PostFrame(ct.Structure):
    """pw_post_frame"""


class PostDescriptor(ct.Structure):
    """pw_post_descriptor"""


class PostMemory(ct.Structure):
    """pw_post_memory"""


class StructMember(ct.Structure):
    """pw_struct_member"""


class Enumerator(ct.Structure):
    """pw_enumerator"""


class Type(ct.Structure):
    """pw_type"""


class Binding(ct.Structure):
    """pw_binding"""


class StageVariable(ct.Structure):
    """pw_stage_variable"""


class FunctionConstant(ct.Structure):
    """pw_function_constant"""


class FunctionReflection(ct.Structure):
    """pw_function_reflection"""


class Camera(ct.Structure):
    """pw_camera"""


class Framing(ct.Structure):
    """pw_framing"""


class RendererDescriptor(ct.Structure):
    """pw_renderer_descriptor"""


class RendererFrame(ct.Structure):
    """pw_renderer_frame"""


class HeapDescriptor(ct.Structure):
    """pw_heap_descriptor"""


class SizeAndAlign(ct.Structure):
    """pw_size_and_align"""


class BufferDescriptor(ct.Structure):
    """pw_buffer_descriptor"""


class TextureDescriptor(ct.Structure):
    """pw_texture_descriptor"""


class TextureViewDescriptor(ct.Structure):
    """pw_texture_view_descriptor"""


class TextureRegion(ct.Structure):
    """pw_texture_region"""


class TexelLayout(ct.Structure):
    """pw_texel_layout"""


class SamplerDescriptor(ct.Structure):
    """pw_sampler_descriptor"""


class StitchingArgument(ct.Structure):
    """pw_stitching_argument"""


class StitchingNode(ct.Structure):
    """pw_stitching_node"""


class StitchingGraph(ct.Structure):
    """pw_stitching_graph"""


class StitchedLibraryDescriptor(ct.Structure):
    """pw_stitched_library_descriptor"""


class TensorExtents(ct.Structure):
    """pw_tensor_extents"""


class TensorDescriptor(ct.Structure):
    """pw_tensor_descriptor"""


class TensorSlice(ct.Structure):
    """pw_tensor_slice"""


class TextureFile(ct.Structure):
    """pw_texture_file"""


class WindowDescriptor(ct.Structure):
    """pw_window_descriptor"""


class WindowEvent(ct.Structure):
    """pw_window_event"""


CreationHandler = ct.CFUNCTYPE(None, ct.c_void_p, ct.POINTER(Error), ct.c_void_p)
CommandBufferHandler = ct.CFUNCTYPE(None, ct.c_void_p, ct.c_void_p)
EventListener = ct.CFUNCTYPE(None, ct.c_void_p, ct.c_uint64, ct.c_void_p)
WarningHandler = ct.CFUNCTYPE(None, ct.POINTER(Error), ct.c_void_p)
DrawHandler = ct.CFUNCTYPE(None, ct.POINTER(DrawStatistics), ct.c_void_p)
PixelHandler = ct.CFUNCTYPE(None, ct.POINTER(PixelEvent), ct.c_void_p)
PrimitiveHandler = ct.CFUNCTYPE(None, ct.POINTER(Primitive), ct.c_void_p)
PatchHandler = ct.CFUNCTYPE(None, ct.POINTER(AttachmentPatch), ct.c_void_p)
SiteHandler = ct.CFUNCTYPE(None, ct.POINTER(CodeSite), ct.c_void_p)
JobMessageHandler = ct.CFUNCTYPE(None, ct.c_uint, ct.c_char_p, ct.c_void_p)
JobFrameHandler = ct.CFUNCTYPE(ct.c_bool, ct.POINTER(JobFrame), ct.c_void_p)
DiagnosticHandler = ct.CFUNCTYPE(None, ct.POINTER(Diagnostic), ct.c_void_p)
IncludeHandler = ct.CFUNCTYPE(None, ct.c_char_p, ct.c_uint32, ct.c_void_p)
Deallocator = ct.CFUNCTYPE(None, ct.c_void_p, ct.c_uint64, ct.c_void_p)

Size._fields_ = [
    ("width", ct.c_uint32),
    ("height", ct.c_uint32),
    ("depth", ct.c_uint32),
]
Origin._fields_ = [
    ("x", ct.c_uint32),
    ("y", ct.c_uint32),
    ("z", ct.c_uint32),
]
BufferLocation._fields_ = [
    ("buffer", ct.c_void_p),
    ("offset", ct.c_uint64),
]
GeometryDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("type", ct.c_uint),
    ("is_opaque", ct.c_bool),
    ("primitive_count", ct.c_uint64),
    ("intersection_function_table_offset", ct.c_uint64),
    ("elements", BufferLocation),
    ("keyframes", ct.POINTER(BufferLocation)),
    ("keyframe_count", ct.c_uint32),
    ("stride", ct.c_uint64),
    ("format", ct.c_uint),
    ("indices", BufferLocation),
    ("index_type", ct.c_uint),
    ("transformation_matrix", BufferLocation),
    ("transformation_matrix_layout", ct.c_uint),
    ("primitive_data", BufferLocation),
    ("primitive_data_stride", ct.c_uint64),
    ("primitive_data_element_size", ct.c_uint64),
    ("radii", BufferLocation),
    ("radius_keyframes", ct.POINTER(BufferLocation)),
    ("radius_stride", ct.c_uint64),
    ("radius_format", ct.c_uint),
    ("control_point_count", ct.c_uint64),
    ("segment_control_point_count", ct.c_uint32),
    ("curve_type", ct.c_uint),
    ("curve_basis", ct.c_uint),
    ("curve_end_caps", ct.c_uint),
]
MotionRange._fields_ = [
    ("start_border_mode", ct.c_uint),
    ("end_border_mode", ct.c_uint),
    ("start_time", ct.c_float),
    ("end_time", ct.c_float),
]
Instance._fields_ = [
    ("transformation_matrix", ct.c_float * 12),
    ("options", ct.c_uint32),
    ("mask", ct.c_uint32),
    ("intersection_function_table_offset", ct.c_uint32),
    ("acceleration_structure_index", ct.c_uint32),
    ("user_id", ct.c_uint32),
]
MotionInstance._fields_ = [
    ("options", ct.c_uint32),
    ("mask", ct.c_uint32),
    ("intersection_function_table_offset", ct.c_uint32),
    ("acceleration_structure_index", ct.c_uint32),
    ("user_id", ct.c_uint32),
    ("motion_transforms_start_index", ct.c_uint32),
    ("motion_transforms_count", ct.c_uint32),
    ("motion", MotionRange),
]
IndirectInstance._fields_ = [
    ("transformation_matrix", ct.c_float * 12),
    ("options", ct.c_uint32),
    ("mask", ct.c_uint32),
    ("intersection_function_table_offset", ct.c_uint32),
    ("user_id", ct.c_uint32),
    ("acceleration_structure_id", ct.c_uint64),
]
IndirectMotionInstance._fields_ = [
    ("options", ct.c_uint32),
    ("mask", ct.c_uint32),
    ("intersection_function_table_offset", ct.c_uint32),
    ("user_id", ct.c_uint32),
    ("acceleration_structure_id", ct.c_uint64),
    ("motion_transforms_start_index", ct.c_uint32),
    ("motion_transforms_count", ct.c_uint32),
    ("motion", MotionRange),
]
ComponentTransform._fields_ = [
    ("scale", ct.c_float * 3),
    ("shear", ct.c_float * 3),
    ("pivot", ct.c_float * 3),
    ("rotation", ct.c_float * 4),
    ("translation", ct.c_float * 3),
]
InstancesDescriptor._fields_ = [
    ("type", ct.c_uint),
    ("descriptors", BufferLocation),
    ("stride", ct.c_uint64),
    ("count", ct.c_uint64),
    ("count_buffer", BufferLocation),
    ("transformation_matrix_layout", ct.c_uint),
    ("structures", ct.POINTER(ct.c_void_p)),
    ("structure_count", ct.c_uint32),
    ("motion_transforms", BufferLocation),
    ("motion_transform_type", ct.c_uint),
    ("motion_transform_stride", ct.c_uint64),
    ("motion_transform_count", ct.c_uint64),
    ("motion_transform_count_buffer", BufferLocation),
]
AccelerationStructureDescriptor._fields_ = [
    ("usage", ct.c_uint32),
    ("geometries", ct.POINTER(GeometryDescriptor)),
    ("geometry_count", ct.c_uint32),
    ("motion_keyframe_count", ct.c_uint32),
    ("motion", MotionRange),
    ("instances", ct.POINTER(InstancesDescriptor)),
]
AccelerationStructureSizes._fields_ = [
    ("acceleration_structure_size", ct.c_uint64),
    ("build_scratch_buffer_size", ct.c_uint64),
    ("refit_scratch_buffer_size", ct.c_uint64),
]
ArgumentDescriptor._fields_ = [
    ("index", ct.c_uint32),
    ("kind", ct.c_uint),
    ("scalar", ct.c_uint),
    ("rows", ct.c_uint32),
    ("columns", ct.c_uint32),
    ("array_length", ct.c_uint32),
    ("alignment", ct.c_uint32),
]
KernelArgument._fields_ = [
    ("index", ct.c_uint32),
    ("bytes", ct.c_void_p),
    ("length", ct.c_uint64),
    ("label", ct.c_char_p),
]
KernelCall._fields_ = [
    ("pipeline", ct.c_void_p),
    ("arguments", ct.POINTER(KernelArgument)),
    ("argument_count", ct.c_uint32),
    ("counts_threadgroups", ct.c_bool),
    ("grid", Size),
    ("threads_per_threadgroup", Size),
    ("wait_seconds", ct.c_double),
]
CommandBufferDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("collects_statistics", ct.c_bool),
]
PassStatistics._fields_ = [
    ("label", ct.c_char_p),
    ("gpu_seconds", ct.c_double),
    ("counters", ct.c_uint64 * 16),
]
ShaderReport._fields_ = [
    ("is_error", ct.c_bool),
    ("rule", ct.c_char_p),
    ("message", ct.c_char_p),
    ("file", ct.c_char_p),
    ("line", ct.c_uint32),
    ("column", ct.c_uint32),
    ("function", ct.c_char_p),
    ("position", Origin),
    ("count", ct.c_uint64),
    ("pass", ct.c_uint32),
]
CodeCounts._fields_ = [
    ("runs", ct.c_uint64),
    ("simdgroup_runs", ct.c_uint64),
    ("taken", ct.c_uint64),
    ("divergent", ct.c_uint64),
    ("buffer_bytes_read", ct.c_uint64),
    ("buffer_bytes_written", ct.c_uint64),
    ("threadgroup_bytes_read", ct.c_uint64),
    ("threadgroup_bytes_written", ct.c_uint64),
    ("texture_accesses", ct.c_uint64),
    ("uncoalesced_accesses", ct.c_uint64),
    ("bank_conflicts", ct.c_uint64),
]
LineCounts._fields_ = [
    ("file", ct.c_char_p),
    ("line", ct.c_uint32),
    ("counts", CodeCounts),
    ("branch_count", ct.c_uint32),
    ("taken_branch_count", ct.c_uint32),
]
DeviceDescriptor._fields_ = [
    ("kind", ct.c_uint),
    ("index", ct.c_uint32),
    ("thread_count", ct.c_uint32),
    ("shader_validation", ct.c_bool),
    ("allows_any_simd_width", ct.c_bool),
    ("timeout_seconds", ct.c_double),
    ("traces", ct.c_bool),
    ("trace_position", Origin),
    ("relaxes_debug_rules", ct.c_bool),
    ("warning_handler", WarningHandler),
    ("warning_context", ct.c_void_p),
    ("waits_for_machine_code", ct.c_bool),
    ("schedule", ct.c_uint),
    ("schedule_seed", ct.c_uint32),
    ("counts_lines", ct.c_bool),
]
DeviceInfo._fields_ = [
    ("kind", ct.c_uint),
    ("index", ct.c_uint32),
    ("name", ct.c_char * 256),
    ("driver", ct.c_char * 256),
    ("features", ct.c_uint32),
    ("counters", ct.c_uint32),
    ("simd_width", ct.c_uint32),
    ("thread_count", ct.c_uint32),
    ("max_buffer_length", ct.c_uint64),
    ("recommended_max_working_set_size", ct.c_uint64),
    ("has_unified_memory", ct.c_bool),
    ("capabilities", ct.c_uint32),
    ("read_write_texture_tier", ct.c_uint32),
    ("argument_buffers_tier", ct.c_uint32),
    ("linear_texture_alignment", ct.c_uint32),
]
Attachment._fields_ = [
    ("texture", ct.c_void_p),
    ("level", ct.c_uint32),
    ("slice", ct.c_uint32),
    ("depth_plane", ct.c_uint32),
    ("load_action", ct.c_uint),
    ("store_action", ct.c_uint),
    ("clear_color", ct.c_double * 4),
    ("clear_depth", ct.c_double),
    ("clear_stencil", ct.c_uint32),
    ("resolve_texture", ct.c_void_p),
    ("resolve_level", ct.c_uint32),
    ("resolve_slice", ct.c_uint32),
    ("resolve_depth_plane", ct.c_uint32),
    ("depth_resolve_filter", ct.c_uint),
    ("stencil_resolve_filter", ct.c_uint),
    ("has_clear_color", ct.c_bool),
]
RenderPassDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("color_attachments", Attachment * 8),
    ("depth_attachment", Attachment),
    ("stencil_attachment", Attachment),
    ("render_target_array_length", ct.c_uint32),
    ("render_target_width", ct.c_uint32),
    ("render_target_height", ct.c_uint32),
    ("default_raster_sample_count", ct.c_uint32),
    ("visibility_result_buffer", ct.c_void_p),
    ("tile_width", ct.c_uint32),
    ("tile_height", ct.c_uint32),
    ("imageblock_sample_length", ct.c_uint32),
    ("threadgroup_memory_length", ct.c_uint32),
]
Viewport._fields_ = [
    ("x", ct.c_double),
    ("y", ct.c_double),
    ("width", ct.c_double),
    ("height", ct.c_double),
    ("znear", ct.c_double),
    ("zfar", ct.c_double),
]
ScissorRect._fields_ = [
    ("x", ct.c_uint32),
    ("y", ct.c_uint32),
    ("width", ct.c_uint32),
    ("height", ct.c_uint32),
]
Draw._fields_ = [
    ("primitive_type", ct.c_uint),
    ("vertex_start", ct.c_uint32),
    ("vertex_count", ct.c_uint32),
    ("index_buffer", ct.c_void_p),
    ("index_buffer_offset", ct.c_uint64),
    ("index_type", ct.c_uint),
    ("index_count", ct.c_uint32),
    ("base_vertex", ct.c_int32),
    ("instance_count", ct.c_uint32),
    ("base_instance", ct.c_uint32),
    ("indirect_buffer", ct.c_void_p),
    ("indirect_buffer_offset", ct.c_uint64),
    ("has_instance_count", ct.c_bool),
]
DrawIndirectArguments._fields_ = [
    ("vertex_count", ct.c_uint32),
    ("instance_count", ct.c_uint32),
    ("vertex_start", ct.c_uint32),
    ("base_instance", ct.c_uint32),
]
DrawIndexedIndirectArguments._fields_ = [
    ("index_count", ct.c_uint32),
    ("instance_count", ct.c_uint32),
    ("index_start", ct.c_uint32),
    ("base_vertex", ct.c_int32),
    ("base_instance", ct.c_uint32),
]
PatchDraw._fields_ = [
    ("control_point_count", ct.c_uint32),
    ("patch_start", ct.c_uint32),
    ("patch_count", ct.c_uint32),
    ("patch_index_buffer", ct.c_void_p),
    ("patch_index_buffer_offset", ct.c_uint64),
    ("control_point_index_buffer", ct.c_void_p),
    ("control_point_index_buffer_offset", ct.c_uint64),
    ("instance_count", ct.c_uint32),
    ("base_instance", ct.c_uint32),
    ("indirect_buffer", ct.c_void_p),
    ("indirect_buffer_offset", ct.c_uint64),
    ("has_instance_count", ct.c_bool),
]
PatchDrawIndirectArguments._fields_ = [
    ("patch_count", ct.c_uint32),
    ("instance_count", ct.c_uint32),
    ("patch_start", ct.c_uint32),
    ("base_instance", ct.c_uint32),
]
ViewMapping._fields_ = [
    ("viewport_array_index_offset", ct.c_uint32),
    ("render_target_array_index_offset", ct.c_uint32),
]
TexelLayout._fields_ = [
    ("bytes_per_row", ct.c_uint64),
    ("bytes_per_image", ct.c_uint64),
]
TextureRegion._fields_ = [
    ("level", ct.c_uint32),
    ("slice", ct.c_uint32),
    ("origin", Origin),
    ("size", Size),
]
BufferTextureCopy._fields_ = [
    ("buffer", ct.c_void_p),
    ("offset", ct.c_uint64),
    ("layout", TexelLayout),
    ("texture", ct.c_void_p),
    ("region", TextureRegion),
    ("option", ct.c_uint),
]
Error._fields_ = [
    ("status", ct.c_uint),
    ("rule", ct.c_char_p),
    ("message", ct.c_char * 2048),
]
Field._fields_ = [
    ("type", ct.POINTER(Type)),
    ("offset", ct.c_uint64),
    ("bit_offset", ct.c_uint32),
    ("bit_width", ct.c_uint32),
]
AdditionalFunctions._fields_ = [
    ("stage", ct.c_uint),
    ("functions", ct.POINTER(ct.c_void_p)),
    ("function_count", ct.c_size_t),
]
FunctionTableDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("kind", ct.c_uint),
    ("function_count", ct.c_uint32),
]
Image._fields_ = [
    ("width", ct.c_uint32),
    ("height", ct.c_uint32),
    ("channels", ct.c_uint32),
    ("type", ct.c_uint),
    ("pixels", ct.c_void_p),
]
ImageTextureOptions._fields_ = [
    ("label", ct.c_char_p),
    ("is_srgb", ct.c_bool),
    ("generates_mipmaps", ct.c_bool),
    ("usage", ct.c_uint32),
]
IndirectCommandBufferDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("command_types", ct.c_uint32),
    ("max_command_count", ct.c_uint32),
    ("inherits_pipeline", ct.c_bool),
    ("inherits_buffers", ct.c_bool),
    ("max_vertex_buffer_bind_count", ct.c_uint32),
    ("max_fragment_buffer_bind_count", ct.c_uint32),
    ("max_kernel_buffer_bind_count", ct.c_uint32),
    ("max_object_buffer_bind_count", ct.c_uint32),
    ("max_mesh_buffer_bind_count", ct.c_uint32),
    ("sets_depth_stencil_state", ct.c_bool),
    ("sets_depth_bias", ct.c_bool),
    ("sets_depth_clip_mode", ct.c_bool),
    ("sets_cull_mode", ct.c_bool),
    ("sets_front_facing", ct.c_bool),
    ("sets_triangle_fill_mode", ct.c_bool),
]
IndirectCommandRange._fields_ = [
    ("first", ct.c_uint32),
    ("count", ct.c_uint32),
    ("indirect_buffer", ct.c_void_p),
    ("indirect_buffer_offset", ct.c_uint64),
]
DrawStatistics._fields_ = [
    ("pass", ct.c_uint32),
    ("draw", ct.c_uint32),
    ("vertex_function", ct.c_char_p),
    ("fragment_function", ct.c_char_p),
    ("counters", ct.c_uint64 * 16),
]
StageValue._fields_ = [
    ("name", ct.c_char_p),
    ("type", ct.c_uint),
    ("component_count", ct.c_uint32),
    ("components", ct.c_double * 4),
]
StageValues._fields_ = [
    ("items", ct.POINTER(StageValue)),
    ("count", ct.c_uint32),
]
Primitive._fields_ = [
    ("pass", ct.c_uint32),
    ("draw", ct.c_uint32),
    ("instance", ct.c_uint32),
    ("id", ct.c_uint32),
    ("outcome", ct.c_uint),
    ("vertex_count", ct.c_uint32),
    ("vertex_ids", ct.c_uint32 * 3),
    ("vertices", StageValues * 3),
]
PixelEvent._fields_ = [
    ("pass", ct.c_uint32),
    ("draw", ct.c_uint32),
    ("outcome", ct.c_uint),
    ("reason", ct.c_char_p),
    ("primitive", ct.POINTER(Primitive)),
    ("is_front_facing", ct.c_bool),
    ("covered_samples", ct.c_uint32),
    ("passed_samples", ct.c_uint32),
    ("sample", ct.c_uint32),
    ("inputs", StageValues),
    ("outputs", StageValues),
    ("before", StageValues),
    ("after", StageValues),
    ("amplification_id", ct.c_uint32),
    ("amplification_count", ct.c_uint32),
]
AttachmentPatch._fields_ = [
    ("pass", ct.c_uint32),
    ("draw", ct.c_uint32),
    ("attachment", ct.c_uint32),
    ("pixel_format", ct.c_uint),
    ("target_width", ct.c_uint32),
    ("target_height", ct.c_uint32),
    ("layer", ct.c_uint32),
    ("sample", ct.c_uint32),
    ("x", ct.c_uint32),
    ("y", ct.c_uint32),
    ("width", ct.c_uint32),
    ("height", ct.c_uint32),
    ("texels", ct.c_void_p),
]
Inspection._fields_ = [
    ("context", ct.c_void_p),
    ("draw_handler", DrawHandler),
    ("pixel_handler", PixelHandler),
    ("pixel", Origin),
    ("primitive_handler", PrimitiveHandler),
    ("primitive_limit", ct.c_uint32),
    ("patch_handler", PatchHandler),
]
CodeSite._fields_ = [
    ("kind", ct.c_uint),
    ("file", ct.c_char_p),
    ("line", ct.c_uint32),
    ("column", ct.c_uint32),
    ("discriminator", ct.c_uint32),
    ("function", ct.c_char_p),
    ("counts", CodeCounts),
]
JobFrame._fields_ = [
    ("number", ct.c_uint32),
    ("seconds", ct.c_double),
    ("is_last", ct.c_bool),
    ("texture_names", ct.POINTER(ct.c_char_p)),
    ("textures", ct.POINTER(ct.c_void_p)),
    ("texture_count", ct.c_uint32),
    ("latest_output", ct.c_void_p),
    ("library", ct.c_void_p),
]
JobOptions._fields_ = [
    ("output_folder", ct.c_char_p),
    ("repeat_count", ct.c_uint32),
    ("is_strict", ct.c_bool),
    ("updates_expected", ct.c_bool),
    ("colors_messages", ct.c_bool),
    ("message_handler", JobMessageHandler),
    ("message_context", ct.c_void_p),
    ("allowed_folders", ct.POINTER(ct.c_char_p)),
    ("allowed_folder_count", ct.c_size_t),
    ("batch", ct.c_void_p),
    ("explained_pixel", ct.POINTER(Origin)),
    ("lists_counters", ct.c_bool),
    ("report", ct.c_void_p),
    ("coverage", ct.c_void_p),
    ("frame_handler", JobFrameHandler),
    ("frame_context", ct.c_void_p),
]
Diagnostic._fields_ = [
    ("severity", ct.c_uint),
    ("file", ct.c_char_p),
    ("line", ct.c_uint32),
    ("column", ct.c_uint32),
    ("message", ct.c_char_p),
    ("text", ct.c_char_p),
]
Source._fields_ = [
    ("path", ct.c_char_p),
    ("text", ct.c_char_p),
    ("length", ct.c_size_t),
]
CompileOptions._fields_ = [
    ("include_folders", ct.POINTER(ct.c_char_p)),
    ("include_folder_count", ct.c_size_t),
    ("definitions", ct.POINTER(ct.c_char_p)),
    ("definition_count", ct.c_size_t),
    ("forced_includes", ct.POINTER(ct.c_char_p)),
    ("forced_include_count", ct.c_size_t),
    ("language_version", ct.c_uint32),
    ("precise_math", ct.c_bool),
    ("rounds_texture_writes_to_even", ct.c_bool),
    ("targets_ios", ct.c_bool),
    ("hides_warnings", ct.c_bool),
    ("warning_options", ct.POINTER(ct.c_char_p)),
    ("warning_option_count", ct.c_size_t),
]
LibraryDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("sources", ct.POINTER(Source)),
    ("source_count", ct.c_size_t),
    ("options", CompileOptions),
    ("diagnostic_handler", DiagnosticHandler),
    ("diagnostic_context", ct.c_void_p),
    ("colors_diagnostics", ct.c_bool),
    ("install_name", ct.c_char_p),
    ("libraries", ct.POINTER(ct.c_void_p)),
    ("library_count", ct.c_size_t),
]
ConstantValue._fields_ = [
    ("name", ct.c_char_p),
    ("index", ct.c_uint32),
    ("scalar", ct.c_uint),
    ("length", ct.c_uint32),
    ("value", ct.c_void_p),
]
FunctionDescriptor._fields_ = [
    ("name", ct.c_char_p),
    ("constants", ct.POINTER(ConstantValue)),
    ("constant_count", ct.c_size_t),
    ("leaves_constants_open", ct.c_bool),
    ("ignores_unknown_constants", ct.c_bool),
    ("specialized_name", ct.c_char_p),
]
MeshDraw._fields_ = [
    ("grid", Size),
    ("counts_threads", ct.c_bool),
    ("threads_per_object_threadgroup", Size),
    ("threads_per_mesh_threadgroup", Size),
    ("indirect_buffer", ct.c_void_p),
    ("indirect_buffer_offset", ct.c_uint64),
]
ModelOptions._fields_ = [
    ("allowed_folders", ct.POINTER(ct.c_char_p)),
    ("allowed_folder_count", ct.c_size_t),
    ("owner_path", ct.c_char_p),
    ("keeps_normals", ct.c_bool),
    ("variant", ct.c_char_p),
]
Material._fields_ = [
    ("name", ct.c_char_p),
    ("color", ct.c_float * 3),
    ("specular", ct.c_float * 3),
    ("emissive", ct.c_float * 3),
    ("opacity", ct.c_float),
    ("shininess", ct.c_float),
    ("roughness", ct.c_float),
    ("metallic", ct.c_float),
    ("map_names", ct.c_char_p * 9),
    ("map_images", ct.POINTER(Image) * 9),
]
ModelPart._fields_ = [
    ("name", ct.c_char_p),
    ("material", ct.POINTER(Material)),
    ("vertex_count", ct.c_uint32),
    ("index_count", ct.c_uint32),
    ("has_texture_coordinates", ct.c_bool),
    ("has_colors", ct.c_bool),
]
MeshDescriptor._fields_ = [
    ("model", ct.c_void_p),
    ("vertex_descriptor", ct.POINTER(VertexDescriptor)),
    ("semantics", ct.c_uint * 31),
]
Mesh._fields_ = [
    ("vertex_buffers", ct.c_void_p * 31),
    ("index_buffer", ct.c_void_p),
    ("vertex_count", ct.c_uint32),
    ("index_count", ct.c_uint32),
    ("minimum", ct.c_float * 3),
    ("maximum", ct.c_float * 3),
]
EnumEntry._fields_ = [
    ("name", ct.c_char_p),
    ("value", ct.c_uint32),
]
FunctionGroup._fields_ = [
    ("name", ct.c_char_p),
    ("functions", ct.POINTER(ct.c_void_p)),
    ("function_count", ct.c_size_t),
]
LinkedFunctions._fields_ = [
    ("functions", ct.POINTER(ct.c_void_p)),
    ("function_count", ct.c_size_t),
    ("private_functions", ct.POINTER(ct.c_void_p)),
    ("private_function_count", ct.c_size_t),
    ("groups", ct.POINTER(FunctionGroup)),
    ("group_count", ct.c_size_t),
    ("max_call_stack_depth", ct.c_uint32),
    ("supports_adding_functions", ct.c_bool),
    ("preloaded_libraries", ct.POINTER(ct.c_void_p)),
    ("preloaded_library_count", ct.c_size_t),
]
VertexAttribute._fields_ = [
    ("format", ct.c_uint),
    ("offset", ct.c_uint32),
    ("buffer_index", ct.c_uint32),
]
VertexBufferLayout._fields_ = [
    ("stride", ct.c_uint32),
    ("step_function", ct.c_uint),
    ("step_rate", ct.c_uint32),
]
VertexDescriptor._fields_ = [
    ("attributes", VertexAttribute * 31),
    ("layouts", VertexBufferLayout * 31),
]
PipelineColorAttachment._fields_ = [
    ("pixel_format", ct.c_uint),
    ("write_mask", ct.c_uint32),
    ("is_blending_enabled", ct.c_bool),
    ("source_rgb_blend_factor", ct.c_uint),
    ("destination_rgb_blend_factor", ct.c_uint),
    ("source_alpha_blend_factor", ct.c_uint),
    ("destination_alpha_blend_factor", ct.c_uint),
    ("rgb_blend_operation", ct.c_uint),
    ("alpha_blend_operation", ct.c_uint),
]
TessellationDescriptor._fields_ = [
    ("partition_mode", ct.c_uint),
    ("max_factor", ct.c_uint32),
    ("factor_step_function", ct.c_uint),
    ("control_point_index_type", ct.c_uint),
    ("output_winding_order", ct.c_uint),
    ("is_factor_scale_enabled", ct.c_bool),
]
ThreadgroupLimits._fields_ = [
    ("max_total_threads", ct.c_uint32),
    ("required_threads", Size),
]
RenderPipelineDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("vertex_function", ct.c_void_p),
    ("fragment_function", ct.c_void_p),
    ("vertex_descriptor", VertexDescriptor),
    ("color_attachments", PipelineColorAttachment * 8),
    ("depth_attachment_pixel_format", ct.c_uint),
    ("stencil_attachment_pixel_format", ct.c_uint),
    ("raster_sample_count", ct.c_uint32),
    ("input_primitive_topology", ct.c_uint),
    ("is_alpha_to_coverage_enabled", ct.c_bool),
    ("is_alpha_to_one_enabled", ct.c_bool),
    ("is_rasterization_disabled", ct.c_bool),
    ("supports_indirect_commands", ct.c_bool),
    ("linked_functions", LinkedFunctions * 5),
    ("tessellation", TessellationDescriptor),
    ("max_vertex_amplification_count", ct.c_uint32),
    ("tile_function", ct.c_void_p),
    ("max_total_threads_per_threadgroup", ct.c_uint32),
    ("required_threads_per_threadgroup", Size),
    ("threadgroup_size_matches_tile_size", ct.c_bool),
    ("object_function", ct.c_void_p),
    ("mesh_function", ct.c_void_p),
    ("object_threadgroups", ThreadgroupLimits),
    ("mesh_threadgroups", ThreadgroupLimits),
    ("payload_memory_length", ct.c_uint32),
]
ComputePipelineDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("compute_function", ct.c_void_p),
    ("max_total_threads_per_threadgroup", ct.c_uint32),
    ("stage_input_descriptor", VertexDescriptor),
    ("supports_indirect_commands", ct.c_bool),
    ("linked_functions", LinkedFunctions),
    ("required_threads_per_threadgroup", Size),
]
StencilDescriptor._fields_ = [
    ("stencil_compare_function", ct.c_uint),
    ("stencil_failure_operation", ct.c_uint),
    ("depth_failure_operation", ct.c_uint),
    ("depth_stencil_pass_operation", ct.c_uint),
    ("read_mask", ct.c_uint32),
    ("write_mask", ct.c_uint32),
]
DepthStencilDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("depth_compare_function", ct.c_uint),
    ("is_depth_write_enabled", ct.c_bool),
    ("front_face_stencil", StencilDescriptor),
    ("back_face_stencil", StencilDescriptor),
]
SsaoParameters._fields_ = [
    ("radius", ct.c_float),
    ("power", ct.c_float),
    ("sample_count", ct.c_uint32),
]
ReflectionParameters._fields_ = [
    ("thickness", ct.c_float),
    ("step_count", ct.c_uint32),
]
DepthOfFieldParameters._fields_ = [
    ("focus_distance", ct.c_float),
    ("radius", ct.c_float),
    ("sample_count", ct.c_uint32),
]
BloomParameters._fields_ = [
    ("strength", ct.c_float),
    ("threshold", ct.c_float),
    ("knee", ct.c_float),
    ("levels", ct.c_uint32),
]
MotionBlurParameters._fields_ = [
    ("shutter", ct.c_float),
    ("sample_count", ct.c_uint32),
]
GaussianBlurParameters._fields_ = [
    ("sigma", ct.c_float),
]
AutoExposureParameters._fields_ = [
    ("key", ct.c_float),
    ("seconds", ct.c_float),
    ("maximum_gain", ct.c_float),
]
ToneMapParameters._fields_ = [
    ("exposure", ct.c_float),
    ("curve", ct.c_uint),
    ("temperature", ct.c_float),
    ("tint", ct.c_float),
    ("contrast", ct.c_float),
    ("saturation", ct.c_float),
    ("table", ct.c_void_p),
]
FxaaParameters._fields_ = [
    ("threshold", ct.c_float),
]
TaaParameters._fields_ = [
    ("blend", ct.c_float),
]
PostEffects._fields_ = [
    ("ssao", ct.POINTER(SsaoParameters)),
    ("auto_exposure", ct.POINTER(AutoExposureParameters)),
    ("bloom", ct.POINTER(BloomParameters)),
    ("motion_blur", ct.POINTER(MotionBlurParameters)),
    ("gaussian_blur", ct.POINTER(GaussianBlurParameters)),
    ("tone_map", ct.POINTER(ToneMapParameters)),
    ("fxaa", ct.POINTER(FxaaParameters)),
    ("taa", ct.POINTER(TaaParameters)),
    ("reflections", ct.POINTER(ReflectionParameters)),
    ("depth_of_field", ct.POINTER(DepthOfFieldParameters)),
]
PostFrame._fields_ = [
    ("color", ct.c_void_p),
    ("destination", ct.c_void_p),
    ("depth", ct.c_void_p),
    ("normals", ct.c_void_p),
    ("velocity", ct.c_void_p),
    ("projection", ct.c_float * 16),
    ("seconds", ct.c_float),
    ("resets_history", ct.c_bool),
    ("is_premultiplied", ct.c_bool),
    ("has_straight_alpha", ct.c_bool),
    ("is_srgb_encoded", ct.c_bool),
    ("reflectance", ct.c_void_p),
]
PostDescriptor._fields_ = [
    ("disables_aliasing", ct.c_bool),
    ("method", ct.c_uint),
]
PostMemory._fields_ = [
    ("texture_bytes", ct.c_uint64),
    ("heap_bytes", ct.c_uint64),
]
StructMember._fields_ = [
    ("name", ct.c_char_p),
    ("type", ct.POINTER(Type)),
    ("offset", ct.c_uint64),
    ("argument_index", ct.c_uint32),
    ("bit_offset", ct.c_uint32),
    ("bit_width", ct.c_uint32),
]
Enumerator._fields_ = [
    ("name", ct.c_char_p),
    ("value", ct.c_int64),
]
Type._fields_ = [
    ("kind", ct.c_uint),
    ("name", ct.c_char_p),
    ("size", ct.c_uint64),
    ("alignment", ct.c_uint32),
    ("scalar", ct.c_uint),
    ("element", ct.POINTER(Type)),
    ("length", ct.c_uint64),
    ("stride", ct.c_uint64),
    ("members", ct.POINTER(ct.POINTER(StructMember))),
    ("member_count", ct.c_uint32),
    ("enumerators", ct.POINTER(ct.POINTER(Enumerator))),
    ("enumerator_count", ct.c_uint32),
    ("access", ct.c_uint),
    ("texture_type", ct.c_uint),
    ("is_depth_texture", ct.c_bool),
    ("holds_resources", ct.c_bool),
]
Binding._fields_ = [
    ("name", ct.c_char_p),
    ("binding_type", ct.c_uint),
    ("index", ct.c_uint32),
    ("array_length", ct.c_uint32),
    ("type", ct.POINTER(Type)),
    ("access", ct.c_uint),
    ("is_reference", ct.c_bool),
    ("is_optional", ct.c_bool),
    ("is_constant", ct.c_bool),
]
StageVariable._fields_ = [
    ("name", ct.c_char_p),
    ("type", ct.POINTER(Type)),
    ("attribute", ct.c_char_p),
    ("index", ct.c_uint32),
    ("user_name", ct.c_char_p),
    ("is_optional", ct.c_bool),
    ("is_per_control_point", ct.c_bool),
    ("is_per_primitive", ct.c_bool),
]
FunctionConstant._fields_ = [
    ("name", ct.c_char_p),
    ("index", ct.c_uint32),
    ("type", ct.POINTER(Type)),
]
FunctionReflection._fields_ = [
    ("name", ct.c_char_p),
    ("function_type", ct.c_uint),
    ("file", ct.c_char_p),
    ("line", ct.c_uint32),
    ("bindings", ct.POINTER(ct.POINTER(Binding))),
    ("binding_count", ct.c_uint32),
    ("inputs", ct.POINTER(ct.POINTER(StageVariable))),
    ("input_count", ct.c_uint32),
    ("outputs", ct.POINTER(ct.POINTER(StageVariable))),
    ("output_count", ct.c_uint32),
    ("constants", ct.POINTER(ct.POINTER(FunctionConstant))),
    ("constant_count", ct.c_uint32),
    ("max_total_threads_per_threadgroup", ct.c_uint32),
    ("required_threads_per_threadgroup", Size),
    ("patch_type", ct.c_uint),
    ("patch_control_point_count", ct.c_uint32),
]
Camera._fields_ = [
    ("position", ct.c_float * 3),
    ("target", ct.c_float * 3),
    ("field_of_view", ct.c_float),
    ("up", ct.c_float * 3),
    ("orthographic_height", ct.c_float),
    ("near_plane", ct.c_float),
    ("far_plane", ct.c_float),
]
Framing._fields_ = [
    ("aspect_ratio", ct.c_float),
    ("yaw", ct.c_float),
    ("pitch", ct.c_float),
    ("zoom", ct.c_float),
    ("field_of_view", ct.c_float),
    ("fits_every_yaw", ct.c_bool),
]
RendererDescriptor._fields_ = [
    ("model", ct.c_void_p),
    ("environment", ct.POINTER(Image)),
    ("animation", ct.c_uint32),
    ("transparent_background", ct.c_bool),
    ("is_z_up", ct.c_bool),
    ("meters_lights", ct.c_bool),
]
RendererFrame._fields_ = [
    ("destination", ct.c_void_p),
    ("camera", Camera),
    ("seconds", ct.c_float),
    ("effects", ct.POINTER(PostEffects)),
    ("view", ct.c_uint),
    ("uses_msaa", ct.c_bool),
    ("resets_history", ct.c_bool),
]
HeapDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("size", ct.c_uint64),
    ("storage_mode", ct.c_uint),
    ("type", ct.c_uint),
    ("hazard_tracking_mode", ct.c_uint),
]
SizeAndAlign._fields_ = [
    ("size", ct.c_uint64),
    ("align", ct.c_uint64),
]
BufferDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("length", ct.c_uint64),
    ("storage_mode", ct.c_uint),
    ("bytes", ct.c_void_p),
    ("bytes_no_copy", ct.c_void_p),
    ("heap", ct.c_void_p),
    ("heap_offset", ct.c_uint64),
    ("deallocator", Deallocator),
    ("deallocator_context", ct.c_void_p),
    ("hazard_tracking_mode", ct.c_uint),
]
TextureDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("texture_type", ct.c_uint),
    ("pixel_format", ct.c_uint),
    ("width", ct.c_uint32),
    ("height", ct.c_uint32),
    ("depth", ct.c_uint32),
    ("mipmap_level_count", ct.c_uint32),
    ("sample_count", ct.c_uint32),
    ("array_length", ct.c_uint32),
    ("storage_mode", ct.c_uint),
    ("usage", ct.c_uint32),
    ("swizzle", ct.c_uint * 4),
    ("heap", ct.c_void_p),
    ("heap_offset", ct.c_uint64),
    ("buffer", ct.c_void_p),
    ("buffer_offset", ct.c_uint64),
    ("bytes_per_row", ct.c_uint64),
    ("hazard_tracking_mode", ct.c_uint),
]
TextureViewDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("pixel_format", ct.c_uint),
    ("texture_type", ct.c_uint),
    ("first_level", ct.c_uint32),
    ("level_count", ct.c_uint32),
    ("first_slice", ct.c_uint32),
    ("slice_count", ct.c_uint32),
    ("swizzle", ct.c_uint * 4),
]
SamplerDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("min_filter", ct.c_uint),
    ("mag_filter", ct.c_uint),
    ("mip_filter", ct.c_uint),
    ("s_address_mode", ct.c_uint),
    ("t_address_mode", ct.c_uint),
    ("r_address_mode", ct.c_uint),
    ("border_color", ct.c_uint),
    ("compare_function", ct.c_uint),
    ("max_anisotropy", ct.c_uint32),
    ("pixel_coordinates", ct.c_bool),
    ("has_lod_max_clamp", ct.c_bool),
    ("lod_min_clamp", ct.c_float),
    ("lod_max_clamp", ct.c_float),
]
StitchingArgument._fields_ = [
    ("is_input", ct.c_bool),
    ("index", ct.c_uint32),
]
StitchingNode._fields_ = [
    ("function", ct.c_char_p),
    ("arguments", ct.POINTER(StitchingArgument)),
    ("argument_count", ct.c_size_t),
]
StitchingGraph._fields_ = [
    ("name", ct.c_char_p),
    ("nodes", ct.POINTER(StitchingNode)),
    ("node_count", ct.c_size_t),
    ("has_output", ct.c_bool),
    ("output_node", ct.c_uint32),
]
StitchedLibraryDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("functions", ct.POINTER(ct.c_void_p)),
    ("function_count", ct.c_size_t),
    ("graphs", ct.POINTER(StitchingGraph)),
    ("graph_count", ct.c_size_t),
]
TensorExtents._fields_ = [
    ("rank", ct.c_uint32),
    ("values", ct.c_int64 * 16),
]
TensorDescriptor._fields_ = [
    ("label", ct.c_char_p),
    ("data_type", ct.c_uint),
    ("dimensions", TensorExtents),
    ("usage", ct.c_uint32),
    ("storage_mode", ct.c_uint),
    ("hazard_tracking_mode", ct.c_uint),
    ("buffer", ct.c_void_p),
    ("buffer_offset", ct.c_uint64),
    ("strides", TensorExtents),
]
TensorSlice._fields_ = [
    ("origin", TensorExtents),
    ("dimensions", TensorExtents),
]
TextureFile._fields_ = [
    ("descriptor", TextureDescriptor),
    ("levels", ct.c_void_p * 15),
    ("asks_for_mipmaps", ct.c_bool),
    ("is_bottom_up", ct.c_bool),
]
WindowDescriptor._fields_ = [
    ("title", ct.c_char_p),
    ("width", ct.c_uint32),
    ("height", ct.c_uint32),
]
WindowEvent._fields_ = [
    ("type", ct.c_uint),
    ("key", ct.c_uint32),
    ("x", ct.c_float),
    ("y", ct.c_float),
    ("button", ct.c_uint32),
]

# The type of each function's result, then those of its parameters.
SIGNATURES: dict[str, list[Any]] = {
    "pw_retain": [ct.c_void_p, ct.c_void_p],
    "pw_release": [None, ct.c_void_p],
    "pw_label": [ct.c_char_p, ct.c_void_p],
    "pw_set_label": [ct.c_bool, ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_get_device": [ct.c_void_p, ct.c_void_p],
    "pw_version": [ct.c_char_p],
    "pw_device_acceleration_structure_sizes": [
        AccelerationStructureSizes, ct.c_void_p, ct.POINTER(AccelerationStructureDescriptor),
        ct.POINTER(Error)],
    "pw_acceleration_structure_create": [
        ct.c_void_p, ct.c_void_p, ct.c_uint64, ct.c_void_p, ct.c_uint64, ct.POINTER(Error)],
    "pw_acceleration_structure_size": [ct.c_uint64, ct.c_void_p],
    "pw_acceleration_structure_encoder_begin": [ct.c_void_p, ct.c_void_p, ct.c_char_p],
    "pw_acceleration_structure_encoder_end_encoding": [None, ct.c_void_p],
    "pw_acceleration_structure_encoder_build": [
        None, ct.c_void_p, ct.c_void_p, ct.POINTER(AccelerationStructureDescriptor), ct.c_void_p,
        ct.c_uint64],
    "pw_acceleration_structure_encoder_refit": [
        None, ct.c_void_p, ct.c_void_p, ct.POINTER(AccelerationStructureDescriptor), ct.c_void_p,
        ct.c_void_p, ct.c_uint64, ct.c_uint32],
    "pw_acceleration_structure_encoder_copy": [None, ct.c_void_p, ct.c_void_p, ct.c_void_p],
    "pw_acceleration_structure_encoder_copy_and_compact": [None, ct.c_void_p, ct.c_void_p, ct.c_void_p],
    "pw_acceleration_structure_encoder_write_compacted_size": [
        None, ct.c_void_p, ct.c_void_p, ct.c_void_p, ct.c_uint64, ct.c_bool],
    "pw_acceleration_structure_encoder_use_resource": [None, ct.c_void_p, ct.c_void_p],
    "pw_acceleration_structure_encoder_update_fence": [None, ct.c_void_p, ct.c_void_p],
    "pw_acceleration_structure_encoder_wait_for_fence": [None, ct.c_void_p, ct.c_void_p],
    "pw_argument_encoder_create": [
        ct.c_void_p, ct.POINTER(ArgumentDescriptor), ct.c_size_t, ct.POINTER(Error)],
    "pw_argument_encoder_create_with_function": [ct.c_void_p, ct.c_void_p, ct.c_uint32, ct.POINTER(Error)],
    "pw_argument_encoder_create_nested": [ct.c_void_p, ct.c_void_p, ct.c_uint32, ct.POINTER(Error)],
    "pw_argument_encoder_encoded_length": [ct.c_uint64, ct.c_void_p],
    "pw_argument_encoder_alignment": [ct.c_uint64, ct.c_void_p],
    "pw_argument_encoder_set_argument_buffer": [
        ct.c_bool, ct.c_void_p, ct.c_void_p, ct.c_uint64, ct.c_uint64, ct.POINTER(Error)],
    "pw_argument_encoder_set_buffer": [
        ct.c_bool, ct.c_void_p, ct.c_void_p, ct.c_uint64, ct.c_uint32, ct.POINTER(Error)],
    "pw_argument_encoder_set_texture": [ct.c_bool, ct.c_void_p, ct.c_void_p, ct.c_uint32, ct.POINTER(Error)],
    "pw_argument_encoder_set_sampler": [ct.c_bool, ct.c_void_p, ct.c_void_p, ct.c_uint32, ct.POINTER(Error)],
    "pw_argument_encoder_set_depth_stencil_state": [
        ct.c_bool, ct.c_void_p, ct.c_void_p, ct.c_uint32, ct.POINTER(Error)],
    "pw_argument_encoder_set_resource": [ct.c_bool, ct.c_void_p, ct.c_void_p, ct.c_uint32, ct.POINTER(Error)],
    "pw_argument_encoder_constant_data": [ct.c_void_p, ct.c_void_p, ct.c_uint32, ct.POINTER(Error)],
    "pw_residency_set_create": [ct.c_void_p, ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_residency_set_add": [ct.c_bool, ct.c_void_p, ct.c_void_p, ct.POINTER(Error)],
    "pw_residency_set_remove": [None, ct.c_void_p, ct.c_void_p],
    "pw_residency_set_remove_all": [None, ct.c_void_p],
    "pw_residency_set_commit": [None, ct.c_void_p],
    "pw_residency_set_contains": [ct.c_bool, ct.c_void_p, ct.c_void_p],
    "pw_residency_set_list": [ct.c_size_t, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.c_size_t],
    "pw_residency_set_allocated_size": [ct.c_uint64, ct.c_void_p],
    "pw_command_buffer_use_residency_set": [None, ct.c_void_p, ct.c_void_p],
    "pw_command_queue_add_residency_set": [ct.c_bool, ct.c_void_p, ct.c_void_p, ct.POINTER(Error)],
    "pw_command_queue_remove_residency_set": [None, ct.c_void_p, ct.c_void_p],
    "pw_command_queue_call_kernel": [
        ct.c_bool, ct.c_void_p, ct.POINTER(KernelCall), ct.POINTER(ct.c_void_p), ct.POINTER(Error)],
    "pw_command_queue_create": [ct.c_void_p, ct.c_void_p, ct.POINTER(Error)],
    "pw_command_queue_device": [ct.c_void_p, ct.c_void_p],
    "pw_command_queue_set_max_command_buffer_count": [None, ct.c_void_p, ct.c_uint32],
    "pw_command_buffer_create": [
        ct.c_void_p, ct.c_void_p, ct.POINTER(CommandBufferDescriptor), ct.POINTER(Error)],
    "pw_command_buffer_device": [ct.c_void_p, ct.c_void_p],
    "pw_command_buffer_queue": [ct.c_void_p, ct.c_void_p],
    "pw_command_buffer_add_completed_handler": [None, ct.c_void_p, CommandBufferHandler, ct.c_void_p],
    "pw_command_buffer_add_scheduled_handler": [None, ct.c_void_p, CommandBufferHandler, ct.c_void_p],
    "pw_command_buffer_push_debug_group": [None, ct.c_void_p, ct.c_char_p],
    "pw_command_buffer_pop_debug_group": [None, ct.c_void_p],
    "pw_command_buffer_enqueue": [None, ct.c_void_p],
    "pw_command_buffer_commit": [ct.c_bool, ct.c_void_p, ct.POINTER(Error)],
    "pw_command_buffer_wait_until_completed": [ct.c_bool, ct.c_void_p, ct.POINTER(Error)],
    "pw_command_buffer_wait": [ct.c_bool, ct.c_void_p, ct.c_double],
    "pw_command_buffer_wait_until_scheduled": [ct.c_bool, ct.c_void_p, ct.POINTER(Error)],
    "pw_command_buffer_check": [ct.c_bool, ct.c_void_p, ct.POINTER(Error)],
    "pw_command_buffer_get_status": [ct.c_uint, ct.c_void_p],
    "pw_command_buffer_cancel": [None, ct.c_void_p],
    "pw_command_buffer_gpu_start_time": [ct.c_double, ct.c_void_p],
    "pw_command_buffer_gpu_end_time": [ct.c_double, ct.c_void_p],
    "pw_command_buffer_pass_count": [ct.c_uint32, ct.c_void_p],
    "pw_command_buffer_pass_statistics": [ct.POINTER(PassStatistics), ct.c_void_p, ct.c_uint32],
    "pw_command_buffer_report_count": [ct.c_uint32, ct.c_void_p],
    "pw_command_buffer_report": [ct.POINTER(ShaderReport), ct.c_void_p, ct.c_uint32],
    "pw_command_buffer_log": [ct.c_char_p, ct.c_void_p],
    "pw_command_buffer_trace": [ct.c_char_p, ct.c_void_p],
    "pw_event_create": [ct.c_void_p, ct.c_void_p, ct.POINTER(Error)],
    "pw_event_signaled_value": [ct.c_uint64, ct.c_void_p],
    "pw_event_signal": [None, ct.c_void_p, ct.c_uint64],
    "pw_event_set_value": [None, ct.c_void_p, ct.c_uint64],
    "pw_event_notify": [ct.c_bool, ct.c_void_p, ct.c_uint64, EventListener, ct.c_void_p, ct.POINTER(Error)],
    "pw_event_wait": [ct.c_bool, ct.c_void_p, ct.c_uint64, ct.c_double],
    "pw_command_buffer_encode_signal_event": [None, ct.c_void_p, ct.c_void_p, ct.c_uint64],
    "pw_command_buffer_encode_wait_for_event": [None, ct.c_void_p, ct.c_void_p, ct.c_uint64],
    "pw_fence_create": [ct.c_void_p, ct.c_void_p, ct.POINTER(Error)],
    "pw_coverage_create": [ct.c_void_p, ct.POINTER(Error)],
    "pw_coverage_destroy": [None, ct.c_void_p],
    "pw_coverage_add_library": [ct.c_bool, ct.c_void_p, ct.c_void_p, ct.POINTER(Error)],
    "pw_coverage_add_commands": [ct.c_bool, ct.c_void_p, ct.c_void_p, ct.POINTER(Error)],
    "pw_coverage_lines": [ct.POINTER(LineCounts), ct.c_void_p, ct.POINTER(ct.c_size_t), ct.POINTER(Error)],
    "pw_coverage_save_lcov": [ct.c_bool, ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_coverage_save_counts": [ct.c_bool, ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_device_descriptor_set_name": [ct.c_bool, ct.POINTER(DeviceDescriptor), ct.c_char_p],
    "pw_device_descriptor_set_schedule": [ct.c_bool, ct.POINTER(DeviceDescriptor), ct.c_char_p],
    "pw_list_devices": [ct.c_uint32, ct.c_uint, ct.POINTER(DeviceInfo), ct.c_uint32, ct.POINTER(Error)],
    "pw_device_create": [ct.c_void_p, ct.POINTER(DeviceDescriptor), ct.POINTER(Error)],
    "pw_device_get_info": [ct.POINTER(DeviceInfo), ct.c_void_p],
    "pw_device_supports_sample_count": [ct.c_bool, ct.c_void_p, ct.c_uint32],
    "pw_device_get_default_sample_positions": [ct.c_bool, ct.c_void_p, ct.c_uint32, ct.POINTER(ct.c_float)],
    "pw_device_supports_family": [ct.c_bool, ct.c_void_p, ct.c_uint],
    "pw_device_supports": [ct.c_bool, ct.c_void_p, ct.c_uint],
    "pw_device_begin_relaxing_rules": [
        ct.c_bool, ct.c_void_p, WarningHandler, ct.c_void_p, ct.POINTER(Error)],
    "pw_device_end_relaxing_rules": [None, ct.c_void_p],
    "pw_device_allocated_size": [ct.c_uint64, ct.c_void_p],
    "pw_device_wait_until_idle": [None, ct.c_void_p],
    "pw_device_cancel": [None, ct.c_void_p],
    "pw_encoder_label": [ct.c_char_p, ct.c_void_p],
    "pw_encoder_set_label": [None, ct.c_void_p, ct.c_char_p],
    "pw_encoder_push_debug_group": [None, ct.c_void_p, ct.c_char_p],
    "pw_encoder_pop_debug_group": [None, ct.c_void_p],
    "pw_render_encoder_begin": [ct.c_void_p, ct.c_void_p, ct.POINTER(RenderPassDescriptor)],
    "pw_render_encoder_end_encoding": [None, ct.c_void_p],
    "pw_render_encoder_set_color_store_action": [None, ct.c_void_p, ct.c_uint, ct.c_uint32],
    "pw_render_encoder_set_depth_store_action": [None, ct.c_void_p, ct.c_uint],
    "pw_render_encoder_set_stencil_store_action": [None, ct.c_void_p, ct.c_uint],
    "pw_render_encoder_set_pipeline": [None, ct.c_void_p, ct.c_void_p],
    "pw_render_encoder_set_depth_stencil_state": [None, ct.c_void_p, ct.c_void_p],
    "pw_render_encoder_set_stencil_reference_values": [None, ct.c_void_p, ct.c_uint32, ct.c_uint32],
    "pw_render_encoder_set_cull_mode": [None, ct.c_void_p, ct.c_uint],
    "pw_render_encoder_set_front_facing": [None, ct.c_void_p, ct.c_uint],
    "pw_render_encoder_set_triangle_fill_mode": [None, ct.c_void_p, ct.c_uint],
    "pw_render_encoder_set_depth_clip_mode": [None, ct.c_void_p, ct.c_uint],
    "pw_render_encoder_set_depth_bias": [None, ct.c_void_p, ct.c_float, ct.c_float, ct.c_float],
    "pw_render_encoder_set_blend_color": [None, ct.c_void_p, ct.c_float, ct.c_float, ct.c_float, ct.c_float],
    "pw_render_encoder_set_viewport": [None, ct.c_void_p, Viewport],
    "pw_render_encoder_set_viewports": [None, ct.c_void_p, ct.POINTER(Viewport), ct.c_uint32],
    "pw_render_encoder_set_scissor_rect": [None, ct.c_void_p, ScissorRect],
    "pw_render_encoder_set_scissor_rects": [None, ct.c_void_p, ct.POINTER(ScissorRect), ct.c_uint32],
    "pw_render_encoder_set_visibility_result_mode": [None, ct.c_void_p, ct.c_uint, ct.c_uint64],
    "pw_render_encoder_set_buffer": [None, ct.c_void_p, ct.c_uint, ct.c_void_p, ct.c_uint64, ct.c_uint32],
    "pw_render_encoder_set_buffer_offset": [None, ct.c_void_p, ct.c_uint, ct.c_uint64, ct.c_uint32],
    "pw_render_encoder_set_bytes": [None, ct.c_void_p, ct.c_uint, ct.c_void_p, ct.c_size_t, ct.c_uint32],
    "pw_render_encoder_set_texture": [None, ct.c_void_p, ct.c_uint, ct.c_void_p, ct.c_uint32],
    "pw_render_encoder_set_sampler": [None, ct.c_void_p, ct.c_uint, ct.c_void_p, ct.c_uint32],
    "pw_render_encoder_set_resource": [None, ct.c_void_p, ct.c_uint, ct.c_void_p, ct.c_uint32],
    "pw_render_encoder_set_vertex_buffer": [None, ct.c_void_p, ct.c_void_p, ct.c_uint64, ct.c_uint32],
    "pw_render_encoder_set_vertex_buffer_offset": [None, ct.c_void_p, ct.c_uint64, ct.c_uint32],
    "pw_render_encoder_set_vertex_bytes": [None, ct.c_void_p, ct.c_void_p, ct.c_size_t, ct.c_uint32],
    "pw_render_encoder_set_vertex_texture": [None, ct.c_void_p, ct.c_void_p, ct.c_uint32],
    "pw_render_encoder_set_vertex_sampler": [None, ct.c_void_p, ct.c_void_p, ct.c_uint32],
    "pw_render_encoder_set_fragment_buffer": [None, ct.c_void_p, ct.c_void_p, ct.c_uint64, ct.c_uint32],
    "pw_render_encoder_set_fragment_buffer_offset": [None, ct.c_void_p, ct.c_uint64, ct.c_uint32],
    "pw_render_encoder_set_fragment_bytes": [None, ct.c_void_p, ct.c_void_p, ct.c_size_t, ct.c_uint32],
    "pw_render_encoder_set_fragment_texture": [None, ct.c_void_p, ct.c_void_p, ct.c_uint32],
    "pw_render_encoder_set_fragment_sampler": [None, ct.c_void_p, ct.c_void_p, ct.c_uint32],
    "pw_render_encoder_use_resource": [None, ct.c_void_p, ct.c_void_p, ct.c_uint32],
    "pw_render_encoder_use_heap": [None, ct.c_void_p, ct.c_void_p],
    "pw_render_encoder_update_fence": [None, ct.c_void_p, ct.c_void_p],
    "pw_render_encoder_wait_for_fence": [None, ct.c_void_p, ct.c_void_p],
    "pw_render_encoder_set_vertex_amplification": [None, ct.c_void_p, ct.c_uint32, ct.POINTER(ViewMapping)],
    "pw_render_encoder_draw": [None, ct.c_void_p, ct.POINTER(Draw)],
    "pw_render_encoder_set_tessellation_factor_buffer": [
        None, ct.c_void_p, ct.c_void_p, ct.c_uint64, ct.c_uint64],
    "pw_render_encoder_set_tessellation_factor_scale": [None, ct.c_void_p, ct.c_float],
    "pw_render_encoder_draw_patches": [None, ct.c_void_p, ct.POINTER(PatchDraw)],
    "pw_render_encoder_memory_barrier": [None, ct.c_void_p],
    "pw_parallel_render_encoder_begin": [ct.c_void_p, ct.c_void_p, ct.POINTER(RenderPassDescriptor)],
    "pw_parallel_render_encoder_begin_render_encoder": [ct.c_void_p, ct.c_void_p],
    "pw_parallel_render_encoder_set_color_store_action": [None, ct.c_void_p, ct.c_uint, ct.c_uint32],
    "pw_parallel_render_encoder_set_depth_store_action": [None, ct.c_void_p, ct.c_uint],
    "pw_parallel_render_encoder_set_stencil_store_action": [None, ct.c_void_p, ct.c_uint],
    "pw_parallel_render_encoder_end_encoding": [None, ct.c_void_p],
    "pw_compute_encoder_begin": [ct.c_void_p, ct.c_void_p, ct.c_char_p],
    "pw_compute_encoder_end_encoding": [None, ct.c_void_p],
    "pw_compute_encoder_begin_with_dispatch_type": [ct.c_void_p, ct.c_void_p, ct.c_char_p, ct.c_uint],
    "pw_compute_encoder_dispatch_type": [ct.c_uint, ct.c_void_p],
    "pw_compute_encoder_memory_barrier": [None, ct.c_void_p],
    "pw_compute_encoder_set_pipeline": [None, ct.c_void_p, ct.c_void_p],
    "pw_compute_encoder_set_buffer": [None, ct.c_void_p, ct.c_void_p, ct.c_uint64, ct.c_uint32],
    "pw_compute_encoder_set_buffer_offset": [None, ct.c_void_p, ct.c_uint64, ct.c_uint32],
    "pw_compute_encoder_set_bytes": [None, ct.c_void_p, ct.c_void_p, ct.c_size_t, ct.c_uint32],
    "pw_compute_encoder_set_texture": [None, ct.c_void_p, ct.c_void_p, ct.c_uint32],
    "pw_compute_encoder_set_sampler": [None, ct.c_void_p, ct.c_void_p, ct.c_uint32],
    "pw_compute_encoder_set_resource": [None, ct.c_void_p, ct.c_void_p, ct.c_uint32],
    "pw_compute_encoder_set_threadgroup_memory_length": [None, ct.c_void_p, ct.c_uint32, ct.c_uint32],
    "pw_compute_encoder_use_resource": [None, ct.c_void_p, ct.c_void_p, ct.c_uint32],
    "pw_compute_encoder_use_heap": [None, ct.c_void_p, ct.c_void_p],
    "pw_compute_encoder_update_fence": [None, ct.c_void_p, ct.c_void_p],
    "pw_compute_encoder_wait_for_fence": [None, ct.c_void_p, ct.c_void_p],
    "pw_compute_encoder_dispatch_threads": [None, ct.c_void_p, Size, Size],
    "pw_compute_encoder_dispatch_threadgroups": [None, ct.c_void_p, Size, Size],
    "pw_compute_encoder_dispatch_indirect": [None, ct.c_void_p, ct.c_void_p, ct.c_uint64, Size],
    "pw_blit_encoder_begin": [ct.c_void_p, ct.c_void_p, ct.c_char_p],
    "pw_blit_encoder_end_encoding": [None, ct.c_void_p],
    "pw_blit_encoder_fill_buffer": [None, ct.c_void_p, ct.c_void_p, ct.c_uint64, ct.c_uint64, ct.c_uint8],
    "pw_blit_encoder_copy_buffer": [
        None, ct.c_void_p, ct.c_void_p, ct.c_uint64, ct.c_void_p, ct.c_uint64, ct.c_uint64],
    "pw_blit_encoder_copy_buffer_to_texture": [None, ct.c_void_p, ct.POINTER(BufferTextureCopy)],
    "pw_blit_encoder_copy_texture_to_buffer": [None, ct.c_void_p, ct.POINTER(BufferTextureCopy)],
    "pw_blit_encoder_copy_texture_region": [
        None, ct.c_void_p, ct.c_void_p, TextureRegion, ct.c_void_p, TextureRegion],
    "pw_blit_encoder_copy_texture": [None, ct.c_void_p, ct.c_void_p, ct.c_void_p],
    "pw_blit_encoder_generate_mipmaps": [None, ct.c_void_p, ct.c_void_p],
    "pw_blit_encoder_update_fence": [None, ct.c_void_p, ct.c_void_p],
    "pw_blit_encoder_wait_for_fence": [None, ct.c_void_p, ct.c_void_p],
    "pw_field_member": [Field, Field, ct.c_char_p],
    "pw_field_element": [Field, Field, ct.c_uint64],
    "pw_field_set": [ct.c_bool, Field, ct.c_char_p, ct.c_void_p, ct.POINTER(Error)],
    "pw_pixel_format_size": [ct.c_uint32, ct.c_uint],
    "pw_vertex_format_size": [ct.c_uint32, ct.c_uint],
    "pw_pixel_format_block_width": [ct.c_uint32, ct.c_uint],
    "pw_pixel_format_block_height": [ct.c_uint32, ct.c_uint],
    "pw_function_handle_create": [ct.c_void_p, ct.c_void_p, ct.c_void_p, ct.POINTER(Error)],
    "pw_compute_pipeline_create_function_handle": [ct.c_void_p, ct.c_void_p, ct.c_void_p, ct.POINTER(Error)],
    "pw_render_pipeline_create_function_handle": [
        ct.c_void_p, ct.c_void_p, ct.c_void_p, ct.c_uint, ct.POINTER(Error)],
    "pw_function_handle_get_function": [ct.c_void_p, ct.c_void_p],
    "pw_function_handle_gpu_resource_id": [ct.c_uint64, ct.c_void_p],
    "pw_compute_pipeline_find_linked_function": [ct.c_void_p, ct.c_void_p, ct.c_char_p],
    "pw_render_pipeline_find_linked_function": [ct.c_void_p, ct.c_void_p, ct.c_char_p, ct.c_uint],
    "pw_compute_pipeline_create_with_functions": [
        ct.c_void_p, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.c_size_t, ct.POINTER(Error)],
    "pw_render_pipeline_create_with_functions": [
        ct.c_void_p, ct.c_void_p, ct.POINTER(AdditionalFunctions), ct.c_size_t, ct.POINTER(Error)],
    "pw_function_table_create": [
        ct.c_void_p, ct.c_void_p, ct.POINTER(FunctionTableDescriptor), ct.POINTER(Error)],
    "pw_function_table_set_function": [ct.c_bool, ct.c_void_p, ct.c_void_p, ct.c_uint32, ct.POINTER(Error)],
    "pw_function_table_set_buffer": [
        ct.c_bool, ct.c_void_p, ct.c_void_p, ct.c_uint64, ct.c_uint32, ct.POINTER(Error)],
    "pw_function_table_set_visible_function_table": [
        ct.c_bool, ct.c_void_p, ct.c_void_p, ct.c_uint32, ct.POINTER(Error)],
    "pw_image_create": [
        ct.c_bool, ct.POINTER(Image), ct.c_uint32, ct.c_uint32, ct.c_uint32, ct.c_uint, ct.POINTER(Error)],
    "pw_image_load": [ct.c_bool, ct.POINTER(Image), ct.c_char_p, ct.POINTER(Error)],
    "pw_image_load_upright": [ct.c_bool, ct.POINTER(Image), ct.c_char_p, ct.POINTER(Error)],
    "pw_image_decode": [
        ct.c_bool, ct.POINTER(Image), ct.c_void_p, ct.c_size_t, ct.c_char_p, ct.POINTER(Error)],
    "pw_image_convert": [
        ct.c_bool, ct.POINTER(Image), ct.POINTER(Image), ct.c_uint32, ct.c_uint, ct.c_uint,
        ct.POINTER(Error)],
    "pw_image_release": [None, ct.POINTER(Image)],
    "pw_image_byte_size": [ct.c_size_t, ct.POINTER(Image)],
    "pw_image_save": [ct.c_bool, ct.POINTER(Image), ct.c_char_p, ct.POINTER(Error)],
    "pw_image_check_output": [ct.c_bool, ct.c_char_p, ct.POINTER(ct.c_bool), ct.POINTER(Error)],
    "pw_texture_create_from_image": [
        ct.c_void_p, ct.c_void_p, ct.POINTER(Image), ct.POINTER(ImageTextureOptions), ct.POINTER(Error)],
    "pw_texture_create_from_file": [
        ct.c_void_p, ct.c_void_p, ct.c_char_p, ct.POINTER(ImageTextureOptions), ct.POINTER(Error)],
    "pw_indirect_command_buffer_create": [
        ct.c_void_p, ct.c_void_p, ct.POINTER(IndirectCommandBufferDescriptor), ct.POINTER(Error)],
    "pw_indirect_command_buffer_size": [ct.c_uint32, ct.c_void_p],
    "pw_indirect_command_buffer_reset": [ct.c_bool, ct.c_void_p, ct.c_uint32, ct.c_uint32, ct.POINTER(Error)],
    "pw_indirect_command_set_pipeline": [ct.c_bool, ct.c_void_p, ct.c_uint32, ct.c_void_p, ct.POINTER(Error)],
    "pw_indirect_command_set_buffer": [
        ct.c_bool, ct.c_void_p, ct.c_uint32, ct.c_uint, ct.c_void_p, ct.c_uint64, ct.c_uint32,
        ct.POINTER(Error)],
    "pw_indirect_command_set_threadgroup_memory_length": [
        ct.c_bool, ct.c_void_p, ct.c_uint32, ct.c_uint32, ct.c_uint32, ct.POINTER(Error)],
    "pw_indirect_command_set_imageblock_size": [
        ct.c_bool, ct.c_void_p, ct.c_uint32, ct.c_uint32, ct.c_uint32, ct.POINTER(Error)],
    "pw_indirect_command_set_barrier": [ct.c_bool, ct.c_void_p, ct.c_uint32, ct.c_bool, ct.POINTER(Error)],
    "pw_indirect_command_set_depth_stencil_state": [
        ct.c_bool, ct.c_void_p, ct.c_uint32, ct.c_void_p, ct.POINTER(Error)],
    "pw_indirect_command_set_depth_bias": [
        ct.c_bool, ct.c_void_p, ct.c_uint32, ct.c_float, ct.c_float, ct.c_float, ct.POINTER(Error)],
    "pw_indirect_command_set_depth_clip_mode": [
        ct.c_bool, ct.c_void_p, ct.c_uint32, ct.c_uint, ct.POINTER(Error)],
    "pw_indirect_command_set_cull_mode": [ct.c_bool, ct.c_void_p, ct.c_uint32, ct.c_uint, ct.POINTER(Error)],
    "pw_indirect_command_set_front_facing": [
        ct.c_bool, ct.c_void_p, ct.c_uint32, ct.c_uint, ct.POINTER(Error)],
    "pw_indirect_command_set_triangle_fill_mode": [
        ct.c_bool, ct.c_void_p, ct.c_uint32, ct.c_uint, ct.POINTER(Error)],
    "pw_indirect_command_draw": [ct.c_bool, ct.c_void_p, ct.c_uint32, ct.POINTER(Draw), ct.POINTER(Error)],
    "pw_indirect_command_draw_patches": [
        ct.c_bool, ct.c_void_p, ct.c_uint32, ct.POINTER(PatchDraw), ct.c_void_p, ct.c_uint64, ct.c_uint32,
        ct.POINTER(Error)],
    "pw_indirect_command_draw_meshes": [
        ct.c_bool, ct.c_void_p, ct.c_uint32, ct.POINTER(MeshDraw), ct.POINTER(Error)],
    "pw_indirect_command_dispatch_threadgroups": [
        ct.c_bool, ct.c_void_p, ct.c_uint32, Size, Size, ct.POINTER(Error)],
    "pw_indirect_command_dispatch_threads": [
        ct.c_bool, ct.c_void_p, ct.c_uint32, Size, Size, ct.POINTER(Error)],
    "pw_render_encoder_execute_commands": [None, ct.c_void_p, ct.c_void_p, ct.POINTER(IndirectCommandRange)],
    "pw_compute_encoder_execute_commands": [None, ct.c_void_p, ct.c_void_p, ct.POINTER(IndirectCommandRange)],
    "pw_blit_encoder_reset_commands": [None, ct.c_void_p, ct.c_void_p, ct.c_uint32, ct.c_uint32],
    "pw_blit_encoder_copy_commands": [
        None, ct.c_void_p, ct.c_void_p, ct.c_uint32, ct.c_uint32, ct.c_void_p, ct.c_uint32],
    "pw_outcome_name": [ct.c_char_p, ct.c_uint],
    "pw_command_buffer_inspect": [ct.c_bool, ct.c_void_p, ct.POINTER(Inspection), ct.POINTER(Error)],
    "pw_command_buffer_site_count": [ct.c_uint32, ct.c_void_p],
    "pw_command_buffer_site": [ct.POINTER(CodeSite), ct.c_void_p, ct.c_uint32],
    "pw_library_list_sites": [ct.c_bool, ct.c_void_p, SiteHandler, ct.c_void_p, ct.POINTER(Error)],
    "pw_job_run": [ct.c_bool, ct.c_void_p, ct.c_char_p, ct.POINTER(JobOptions), ct.POINTER(Error)],
    "pw_job_run_text": [
        ct.c_bool, ct.c_void_p, ct.c_char_p, ct.c_size_t, ct.c_char_p, ct.POINTER(JobOptions),
        ct.POINTER(Error)],
    "pw_job_batch_create": [
        ct.c_void_p, ct.POINTER(ct.c_char_p), ct.c_size_t, ct.POINTER(JobOptions), ct.POINTER(Error)],
    "pw_job_batch_destroy": [None, ct.c_void_p],
    "pw_job_batch_check_output": [ct.c_bool, ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_job_report_create": [ct.c_void_p, ct.POINTER(Error)],
    "pw_job_report_destroy": [None, ct.c_void_p],
    "pw_job_report_save": [ct.c_bool, ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_library_create": [ct.c_void_p, ct.POINTER(LibraryDescriptor), ct.POINTER(Error)],
    "pw_library_create_async": [
        ct.c_bool, ct.POINTER(LibraryDescriptor), CreationHandler, ct.c_void_p, ct.POINTER(Error)],
    "pw_library_create_with_source": [ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_library_create_with_file": [ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_library_create_with_data": [ct.c_void_p, ct.c_void_p, ct.c_size_t, ct.POINTER(Error)],
    "pw_library_open": [ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_library_install_name": [ct.c_char_p, ct.c_void_p],
    "pw_library_check": [ct.c_bool, ct.c_void_p, ct.POINTER(Error)],
    "pw_library_file": [ct.c_char_p, ct.c_void_p, ct.c_size_t],
    "pw_library_stored_source": [Source, ct.c_void_p, ct.c_size_t],
    "pw_library_function_count": [ct.c_size_t, ct.c_void_p],
    "pw_library_function_name": [ct.c_char_p, ct.c_void_p, ct.c_size_t],
    "pw_library_reflect_function": [
        ct.POINTER(FunctionReflection), ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_library_reflect_type": [ct.POINTER(Type), ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_library_function_constants": [
        ct.POINTER(ct.POINTER(FunctionConstant)), ct.c_void_p, ct.POINTER(ct.c_size_t)],
    "pw_function_create": [ct.c_void_p, ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_function_create_specialized": [
        ct.c_void_p, ct.c_void_p, ct.POINTER(FunctionDescriptor), ct.POINTER(Error)],
    "pw_function_name": [ct.c_char_p, ct.c_void_p],
    "pw_function_get_reflection": [ct.POINTER(FunctionReflection), ct.c_void_p],
    "pw_function_get_binding_indices": [ct.c_bool, ct.c_void_p, ct.POINTER(ct.c_uint32), ct.POINTER(Error)],
    "pw_function_get_binding_uses": [ct.c_bool, ct.c_void_p, ct.POINTER(ct.c_bool), ct.POINTER(Error)],
    "pw_function_get_constant_uses": [ct.c_bool, ct.c_void_p, ct.POINTER(ct.c_uint), ct.POINTER(Error)],
    "pw_function_check_codegen": [ct.c_bool, ct.c_void_p, ct.c_void_p, ct.POINTER(Error)],
    "pw_function_translate": [ct.c_void_p, ct.c_void_p, ct.c_uint, ct.POINTER(Error)],
    "pw_function_print_ir": [ct.c_void_p, ct.c_void_p, ct.c_void_p, ct.c_char_p, Size, ct.POINTER(Error)],
    "pw_library_serialize": [ct.c_void_p, ct.c_void_p, ct.POINTER(Error)],
    "pw_preprocess": [
        ct.c_void_p, ct.POINTER(LibraryDescriptor), IncludeHandler, ct.c_void_p, ct.POINTER(Error)],
    "pw_data_bytes": [ct.c_void_p, ct.c_void_p],
    "pw_data_size": [ct.c_size_t, ct.c_void_p],
    "pw_render_pipeline_threadgroup_limits": [ThreadgroupLimits, ct.c_void_p, ct.c_uint],
    "pw_render_encoder_set_object_threadgroup_memory_length": [None, ct.c_void_p, ct.c_uint32, ct.c_uint32],
    "pw_render_encoder_draw_meshes": [None, ct.c_void_p, ct.POINTER(MeshDraw)],
    "pw_model_load": [ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_model_load_with_options": [ct.c_void_p, ct.c_char_p, ct.POINTER(ModelOptions), ct.POINTER(Error)],
    "pw_model_create_built_in": [ct.c_void_p, ct.POINTER(Error)],
    "pw_model_destroy": [None, ct.c_void_p],
    "pw_model_warning": [ct.c_char_p, ct.c_void_p, ct.c_size_t],
    "pw_model_file": [ct.c_char_p, ct.c_void_p, ct.c_size_t],
    "pw_model_animation_name": [ct.c_char_p, ct.c_void_p, ct.c_size_t],
    "pw_model_animation_seconds": [ct.c_float, ct.c_void_p, ct.c_size_t],
    "pw_model_camera_name": [ct.c_char_p, ct.c_void_p, ct.c_size_t],
    "pw_model_variant_name": [ct.c_char_p, ct.c_void_p, ct.c_size_t],
    "pw_model_light_count": [ct.c_size_t, ct.c_void_p],
    "pw_model_get_part": [ct.c_bool, ct.c_void_p, ct.c_size_t, ct.POINTER(ModelPart)],
    "pw_vertex_semantic_from_name": [ct.c_uint, ct.c_char_p],
    "pw_mesh_create": [
        ct.c_bool, ct.POINTER(Mesh), ct.c_void_p, ct.POINTER(MeshDescriptor), ct.POINTER(Error)],
    "pw_mesh_fill": [
        ct.c_bool, ct.POINTER(MeshDescriptor), ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_uint32),
        ct.POINTER(Error)],
    "pw_mesh_release": [None, ct.POINTER(Mesh)],
    "pw_enum_entry_at": [EnumEntry, ct.c_uint, ct.c_uint32],
    "pw_enum_name": [ct.c_char_p, ct.c_uint, ct.c_uint32],
    "pw_enum_value": [ct.c_bool, ct.c_uint, ct.c_char_p, ct.POINTER(ct.c_uint32)],
    "pw_render_pipeline_create": [
        ct.c_void_p, ct.c_void_p, ct.POINTER(RenderPipelineDescriptor), ct.POINTER(Error)],
    "pw_render_pipeline_create_async": [
        ct.c_bool, ct.c_void_p, ct.POINTER(RenderPipelineDescriptor), CreationHandler, ct.c_void_p,
        ct.POINTER(Error)],
    "pw_compute_pipeline_create": [
        ct.c_void_p, ct.c_void_p, ct.POINTER(ComputePipelineDescriptor), ct.POINTER(Error)],
    "pw_compute_pipeline_create_async": [
        ct.c_bool, ct.c_void_p, ct.POINTER(ComputePipelineDescriptor), CreationHandler, ct.c_void_p,
        ct.POINTER(Error)],
    "pw_compute_pipeline_max_threads": [ct.c_uint32, ct.c_void_p],
    "pw_compute_pipeline_required_threads": [Size, ct.c_void_p],
    "pw_compute_pipeline_thread_execution_width": [ct.c_uint32, ct.c_void_p],
    "pw_compute_pipeline_static_threadgroup_memory": [ct.c_uint32, ct.c_void_p],
    "pw_binary_archive_create": [ct.c_void_p, ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_binary_archive_add_render_pipeline": [
        ct.c_bool, ct.c_void_p, ct.POINTER(RenderPipelineDescriptor), ct.POINTER(Error)],
    "pw_binary_archive_add_compute_pipeline": [
        ct.c_bool, ct.c_void_p, ct.POINTER(ComputePipelineDescriptor), ct.POINTER(Error)],
    "pw_binary_archive_write": [ct.c_bool, ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_depth_stencil_state_create": [
        ct.c_void_p, ct.c_void_p, ct.POINTER(DepthStencilDescriptor), ct.POINTER(Error)],
    "pw_depth_stencil_state_gpu_resource_id": [ct.c_uint64, ct.c_void_p],
    "pw_color_table_load": [ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
    "pw_color_table_destroy": [None, ct.c_void_p],
    "pw_post_create": [ct.c_void_p, ct.c_void_p, ct.POINTER(PostDescriptor), ct.POINTER(Error)],
    "pw_post_destroy": [None, ct.c_void_p],
    "pw_post_encode": [
        ct.c_bool, ct.c_void_p, ct.c_void_p, ct.POINTER(PostEffects), ct.POINTER(PostFrame),
        ct.POINTER(Error)],
    "pw_post_get_memory": [PostMemory, ct.c_void_p],
    "pw_post_jitter": [None, ct.c_uint32, ct.POINTER(ct.c_float)],
    "pw_scalar_type_name": [ct.c_char_p, ct.c_uint],
    "pw_scalar_type_size": [ct.c_uint32, ct.c_uint],
    "pw_renderer_create": [ct.c_void_p, ct.c_void_p, ct.POINTER(RendererDescriptor), ct.POINTER(Error)],
    "pw_renderer_destroy": [None, ct.c_void_p],
    "pw_renderer_camera": [Camera, ct.c_void_p, ct.POINTER(Framing)],
    "pw_renderer_model_camera": [ct.c_bool, ct.c_void_p, ct.c_size_t, ct.c_float, ct.POINTER(Camera)],
    "pw_renderer_encode": [ct.c_bool, ct.c_void_p, ct.c_void_p, ct.POINTER(RendererFrame), ct.POINTER(Error)],
    "pw_renderer_get_post_memory": [PostMemory, ct.c_void_p],
    "pw_heap_create": [ct.c_void_p, ct.c_void_p, ct.POINTER(HeapDescriptor), ct.POINTER(Error)],
    "pw_heap_size": [ct.c_uint64, ct.c_void_p],
    "pw_heap_used_size": [ct.c_uint64, ct.c_void_p],
    "pw_heap_get_descriptor": [ct.POINTER(HeapDescriptor), ct.c_void_p],
    "pw_heap_max_available_size": [ct.c_uint64, ct.c_void_p, ct.c_uint64],
    "pw_resource_gpu_id": [ct.c_uint64, ct.c_void_p],
    "pw_resource_heap": [ct.c_void_p, ct.c_void_p],
    "pw_resource_heap_offset": [ct.c_uint64, ct.c_void_p],
    "pw_resource_allocated_size": [ct.c_uint64, ct.c_void_p],
    "pw_resource_is_aliasable": [ct.c_bool, ct.c_void_p],
    "pw_resource_storage_mode": [ct.c_uint, ct.c_void_p],
    "pw_buffer_create": [ct.c_void_p, ct.c_void_p, ct.POINTER(BufferDescriptor), ct.POINTER(Error)],
    "pw_buffer_length": [ct.c_uint64, ct.c_void_p],
    "pw_buffer_contents": [ct.c_void_p, ct.c_void_p],
    "pw_buffer_gpu_address": [ct.c_uint64, ct.c_void_p],
    "pw_buffer_make_aliasable": [None, ct.c_void_p],
    "pw_heap_buffer_size_and_align": [SizeAndAlign, ct.c_void_p, ct.c_uint64],
    "pw_texture_create": [ct.c_void_p, ct.c_void_p, ct.POINTER(TextureDescriptor), ct.POINTER(Error)],
    "pw_texture_create_view": [
        ct.c_void_p, ct.c_void_p, ct.POINTER(TextureViewDescriptor), ct.POINTER(Error)],
    "pw_texture_get_descriptor": [ct.POINTER(TextureDescriptor), ct.c_void_p],
    "pw_texture_parent": [ct.c_void_p, ct.c_void_p],
    "pw_texture_parent_relative_level": [ct.c_uint32, ct.c_void_p],
    "pw_texture_parent_relative_slice": [ct.c_uint32, ct.c_void_p],
    "pw_texture_replace_region": [
        ct.c_bool, ct.c_void_p, TextureRegion, ct.c_void_p, TexelLayout, ct.POINTER(Error)],
    "pw_texture_get_bytes": [
        ct.c_bool, ct.c_void_p, TextureRegion, ct.c_void_p, TexelLayout, ct.POINTER(Error)],
    "pw_buffer_find_undefined": [ct.c_bool, ct.c_void_p, ct.c_uint64, ct.c_uint64, ct.POINTER(ct.c_uint64)],
    "pw_texture_find_undefined": [ct.c_bool, ct.c_void_p, TextureRegion, ct.POINTER(Origin)],
    "pw_texture_gpu_resource_id": [ct.c_uint64, ct.c_void_p],
    "pw_texture_make_aliasable": [None, ct.c_void_p],
    "pw_heap_texture_size_and_align": [SizeAndAlign, ct.c_void_p, ct.POINTER(TextureDescriptor)],
    "pw_sampler_create": [ct.c_void_p, ct.c_void_p, ct.POINTER(SamplerDescriptor), ct.POINTER(Error)],
    "pw_sampler_gpu_resource_id": [ct.c_uint64, ct.c_void_p],
    "pw_library_create_stitched": [ct.c_void_p, ct.POINTER(StitchedLibraryDescriptor), ct.POINTER(Error)],
    "pw_tensor_create": [ct.c_void_p, ct.c_void_p, ct.POINTER(TensorDescriptor), ct.POINTER(Error)],
    "pw_tensor_get_descriptor": [ct.POINTER(TensorDescriptor), ct.c_void_p],
    "pw_tensor_length": [ct.c_uint64, ct.POINTER(TensorDescriptor), ct.POINTER(Error)],
    "pw_tensor_replace_slice": [
        ct.c_bool, ct.c_void_p, ct.POINTER(TensorSlice), ct.c_void_p, ct.POINTER(TensorExtents),
        ct.POINTER(Error)],
    "pw_tensor_get_bytes": [
        ct.c_bool, ct.c_void_p, ct.POINTER(TensorSlice), ct.c_void_p, ct.POINTER(TensorExtents),
        ct.POINTER(Error)],
    "pw_blit_encoder_copy_tensor": [
        None, ct.c_void_p, ct.c_void_p, ct.POINTER(TensorSlice), ct.c_void_p, ct.POINTER(TensorSlice)],
    "pw_texture_file_recognize": [ct.c_bool, ct.c_void_p, ct.c_size_t],
    "pw_texture_file_load": [ct.c_bool, ct.POINTER(TextureFile), ct.c_char_p, ct.POINTER(Error)],
    "pw_texture_file_decode": [
        ct.c_bool, ct.POINTER(TextureFile), ct.c_void_p, ct.c_size_t, ct.c_char_p, ct.POINTER(Error)],
    "pw_texture_file_release": [None, ct.POINTER(TextureFile)],
    "pw_texture_file_slice_count": [ct.c_uint32, ct.POINTER(TextureFile)],
    "pw_texture_file_slice_size": [ct.c_uint64, ct.POINTER(TextureFile), ct.c_uint32],
    "pw_texture_file_level_count_with_mipmaps": [ct.c_uint32, ct.POINTER(TextureFile)],
    "pw_pixel_format_with_srgb": [ct.c_uint, ct.c_uint, ct.c_bool],
    "pw_render_pipeline_imageblock_sample_length": [ct.c_uint32, ct.c_void_p],
    "pw_render_pipeline_imageblock_memory_length": [ct.c_uint64, ct.c_void_p, Size],
    "pw_render_pipeline_max_threads": [ct.c_uint32, ct.c_void_p],
    "pw_render_pipeline_threadgroup_size_matches_tile_size": [ct.c_bool, ct.c_void_p],
    "pw_render_encoder_tile_size": [Size, ct.c_void_p],
    "pw_render_encoder_set_threadgroup_memory": [None, ct.c_void_p, ct.c_uint32, ct.c_uint32, ct.c_uint32],
    "pw_render_encoder_dispatch_threads_per_tile": [None, ct.c_void_p, Size],
    "pw_compute_encoder_set_imageblock_size": [None, ct.c_void_p, ct.c_uint32, ct.c_uint32],
    "pw_compute_pipeline_imageblock_memory_length": [ct.c_uint64, ct.c_void_p, Size],
    "pw_window_create": [ct.c_void_p, ct.c_void_p, ct.POINTER(WindowDescriptor), ct.POINTER(Error)],
    "pw_window_destroy": [None, ct.c_void_p],
    "pw_window_set_title": [None, ct.c_void_p, ct.c_char_p],
    "pw_window_next_event": [ct.c_bool, ct.c_void_p, ct.POINTER(WindowEvent), ct.c_double],
    "pw_window_next_drawable": [ct.c_void_p, ct.c_void_p, ct.POINTER(Error)],
    "pw_window_present": [ct.c_bool, ct.c_void_p, ct.c_void_p, ct.POINTER(Error)],
    "pw_window_save": [ct.c_bool, ct.c_void_p, ct.c_char_p, ct.POINTER(Error)],
}
