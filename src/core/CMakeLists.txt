target_sources(
    arm_compute_c
    PRIVATE api.c
            checks.c
            conversion.c
            error.c
            index_map.c
            layout.c
            padding.c
            ratio.c
            scale.c
            shape.c
            sized.c
            status.c
            tensor.c
            text.c
            window.c
            winograd.c)
