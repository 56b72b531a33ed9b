pewter_embed(pewter_kits renderer_files *.metal *.msl uniforms.h)
