ac_add_test(test_core SOURCES
    main.c
    test_checks.c
    test_index_map.c
    test_iterator.c
    test_layout.c
    test_scale.c
    test_shape.c
    test_status.c
    test_tensor.c
    test_window.c
    test_window_loop.c
    test_winograd.c)
