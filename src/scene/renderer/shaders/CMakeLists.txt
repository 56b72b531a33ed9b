pewter_embed(pewter_kits renderer_files *.metal *.msl layers.h uniforms.h)
