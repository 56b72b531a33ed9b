pewter_embed(pewter_core stdlib_files *)
