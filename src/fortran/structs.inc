    ! The structs of the C headers.
    type, bind(c) :: c_loop
        integer(c_int64_t) :: opaque(16)
    end type
    type, bind(c) :: c_options
        integer(c_size_t) :: size
        integer(c_int64_t) :: flags
    end type
    type, bind(c) :: c_count
        real(c_double) :: value = 0
        integer(c_int64_t) :: raw = 0
        real(c_double) :: coverage = 0
        type(c_ptr) :: missing = c_null_ptr
        integer(c_int64_t) :: flags = 0, reserved(3) = 0
    end type
    type, bind(c) :: c_info
        integer(c_size_t) :: size
        type(c_ptr) :: name, unit, description
        integer(c_int) :: kind, scope
        real(c_double) :: per_unit
        integer(c_int64_t) :: wrap, ceiling, update_ns, poll_ns
    end type
    type, bind(c) :: c_source
        integer(c_size_t) :: size
        type(c_ptr) :: name, counters
        integer(c_size_t) :: counter_count
        integer(c_int64_t) :: flags
        type(c_ptr) :: context
        type(c_funptr) :: read, start, stop, reset
    end type
    type, bind(c) :: c_device_options
        integer(c_size_t) :: size = 0
        type(c_ptr) :: name = c_null_ptr
        integer(c_int32_t) :: cores = 0, lanes = 0
        integer(c_size_t) :: table_bytes = 0
        type(c_ptr) :: tables = c_null_ptr
        type(c_funptr) :: read = c_null_funptr
        type(c_ptr) :: context = c_null_ptr
        integer(c_int64_t) :: frequency_hz = 0, parent = 0, flags = 0
    end type
    type, bind(c) :: c_lap_figures
        integer(c_size_t) :: size = 0
        integer(c_int64_t) :: calls = 0, total_ticks = 0, min_ticks = 0, max_ticks = 0, &
                              last_ticks = 0
    end type
    type, bind(c) :: c_lap_event
        integer(c_size_t) :: size = 0
        type(c_ptr) :: name = c_null_ptr
        integer(c_int64_t) :: start_ticks = 0, length_ticks = 0
    end type
