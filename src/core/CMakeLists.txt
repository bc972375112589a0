target_sources(arm_compute_c PRIVATE error.c text.c)
