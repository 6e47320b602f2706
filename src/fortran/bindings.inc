    ! The functions of the C headers.
    abstract interface
        integer(c_int64_t) function clock_reader(context) bind(c)
            import
            type(c_ptr), value :: context
        end function
        integer(c_int) function source_reader(context, raw) bind(c)
            import
            type(c_ptr), value :: context
            integer(c_int64_t), intent(out) :: raw(*)
        end function
        integer(c_int) function source_action(context) bind(c)
            import
            type(c_ptr), value :: context
        end function
        logical(c_bool) function table_reader(context, core, lane, table, table_bytes) bind(c)
            import
            type(c_ptr), value :: context, table
            integer(c_int32_t), value :: core, lane
            integer(c_size_t), value :: table_bytes
        end function
        integer(c_int) function count_reader(set, counts, capacity) bind(c)
            import
            type(c_ptr), value :: set
            type(c_count), intent(inout) :: counts(*)
            integer(c_size_t), value :: capacity
        end function
    end interface

    procedure(count_reader), bind(c, name="lw_counters_read") :: c_counters_read
    procedure(count_reader), bind(c, name="lw_counters_accumulate") :: c_counters_accumulate
    procedure(count_reader), bind(c, name="lw_counters_stop") :: c_counters_stop

    ! These need nothing converted.
    interface
        integer(lw_parent_t) function lw_parent() bind(c)
            import
        end function
        subroutine lw_rep_end() bind(c)
        end subroutine
        subroutine lw_rep_abandon() bind(c)
        end subroutine
        subroutine lw_flush() bind(c)
        end subroutine
        subroutine lw_set_emulated() bind(c)
        end subroutine
    end interface

    ! Each is written out. With procedure(shape), gfortran 12 may pass a `value` by reference.
    interface
        subroutine c_adopt(parent) bind(c, name="lw_adopt")
            import
            integer(c_int64_t), value :: parent
        end subroutine
        subroutine c_begin(name) bind(c, name="lw_begin")
            import
            character(kind=c_char), intent(in) :: name(*)
        end subroutine
        subroutine c_next(name) bind(c, name="lw_next")
            import
            character(kind=c_char), intent(in) :: name(*)
        end subroutine
        subroutine c_end(name) bind(c, name="lw_end")
            import
            type(c_ptr), value :: name
        end subroutine
        subroutine c_rep_begin(benchmark, is_warmup) bind(c, name="lw_rep_begin")
            import
            character(kind=c_char), intent(in) :: benchmark(*)
            logical(c_bool), value :: is_warmup
        end subroutine
        type(c_loop) function c_loop_begin(benchmark, warmup, passes) bind(c, name="lw_loop_begin_")
            import
            character(kind=c_char), intent(in) :: benchmark(*)
            integer(c_int64_t), value :: warmup, passes
        end function
        logical(c_bool) function c_loop_next(loop) bind(c, name="lw_loop_next_")
            import
            type(c_loop), intent(inout) :: loop
        end function
        subroutine c_loop_end(loop) bind(c, name="lw_loop_end_")
            import
            type(c_loop), intent(inout) :: loop
        end subroutine
        subroutine c_param_int(name, value) bind(c, name="lw_param_int")
            import
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int64_t), value :: value
        end subroutine
        subroutine c_param_real(name, value) bind(c, name="lw_param_real")
            import
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), value :: value
        end subroutine
        subroutine c_param_text(name, value) bind(c, name="lw_param_text")
            import
            character(kind=c_char), intent(in) :: name(*), value(*)
        end subroutine
        subroutine c_param_unset(name) bind(c, name="lw_param_unset")
            import
            character(kind=c_char), intent(in) :: name(*)
        end subroutine
        subroutine c_bytes(count) bind(c, name="lw_bytes")
            import
            integer(c_int64_t), value :: count
        end subroutine
        subroutine c_items(count) bind(c, name="lw_items")
            import
            integer(c_int64_t), value :: count
        end subroutine
        subroutine c_value(name, value) bind(c, name="lw_value")
            import
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), value :: value
        end subroutine
        subroutine c_check(passed) bind(c, name="lw_check")
            import
            logical(c_bool), value :: passed
        end subroutine
        logical(c_bool) function c_set_clock(read, context, hz) bind(c, name="lw_set_clock")
            import
            type(c_funptr), value :: read
            type(c_ptr), value :: context
            integer(c_int64_t), value :: hz
        end function
        type(c_ptr) function c_version() bind(c, name="lw_version")
            import
        end function
        subroutine c_keep(address) bind(c, name="lw_keep_")
            import
            type(c_ptr), value :: address
        end subroutine
        subroutine c_warn(code, message) bind(c, name="lw_layer_warn")
            import
            character(kind=c_char), intent(in) :: code(*), message(*)
        end subroutine
        type(c_ptr) function c_pending_begin(device, outer, name) bind(c, name="lw_pending_begin")
            import
            character(kind=c_char), intent(in) :: device(*), name(*)
            type(c_ptr), value :: outer
        end function
        subroutine c_pending_work(pending, bytes, items) bind(c, name="lw_pending_work")
            import
            type(c_ptr), value :: pending
            integer(c_int64_t), value :: bytes, items
        end subroutine
        subroutine c_pending_end(pending, elapsed_ns) bind(c, name="lw_pending_end")
            import
            type(c_ptr), value :: pending
            integer(c_int64_t), value :: elapsed_ns
        end subroutine
        subroutine c_pending_fail(pending, reason) bind(c, name="lw_pending_fail")
            import
            type(c_ptr), value :: pending
            character(kind=c_char), intent(in) :: reason(*)
        end subroutine
        type(c_ptr) function c_counters_create(options) bind(c, name="lw_counters_create")
            import
            type(c_options), intent(in) :: options
        end function
        subroutine c_counters_destroy(set) bind(c, name="lw_counters_destroy")
            import
            type(c_ptr), value :: set
        end subroutine
        integer(c_int) function c_counters_add(set, names) bind(c, name="lw_counters_add")
            import
            type(c_ptr), value :: set
            character(kind=c_char), intent(in) :: names(*)
        end function
        integer(c_size_t) function c_counters_size(set) bind(c, name="lw_counters_size")
            import
            type(c_ptr), value :: set
        end function
        type(c_ptr) function c_counters_info(set, index) bind(c, name="lw_counters_info")
            import
            type(c_ptr), value :: set
            integer(c_size_t), value :: index
        end function
        integer(c_int) function c_counters_start(set) bind(c, name="lw_counters_start")
            import
            type(c_ptr), value :: set
        end function
        integer(c_int) function c_counters_reset(set) bind(c, name="lw_counters_reset")
            import
            type(c_ptr), value :: set
        end function
        type(c_ptr) function c_counters_error(set) bind(c, name="lw_counters_error")
            import
            type(c_ptr), value :: set
        end function
        integer(c_int) function c_counters_register(source) bind(c, name="lw_counters_register")
            import
            type(c_source), intent(in) :: source
        end function
        type(c_ptr) function c_device_open(options) bind(c, name="lw_device_open")
            import
            type(c_device_options), intent(in) :: options
        end function
        logical(c_bool) function c_device_collect(device) bind(c, name="lw_device_collect")
            import
            type(c_ptr), value :: device
        end function
        logical(c_bool) function c_device_wait(device, timeout_s) bind(c, name="lw_device_wait")
            import
            type(c_ptr), value :: device
            real(c_double), value :: timeout_s
        end function
        subroutine c_device_close(device) bind(c, name="lw_device_close")
            import
            type(c_ptr), value :: device
        end subroutine
        logical(c_bool) function c_device_lap(device, core, lane, name, figures) &
            bind(c, name="lw_device_lap")
            import
            type(c_ptr), value :: device
            integer(c_int32_t), value :: core, lane
            character(kind=c_char), intent(in) :: name(*)
            type(c_lap_figures), intent(inout) :: figures
        end function
        logical(c_bool) function c_device_event(device, core, lane, index, event) &
            bind(c, name="lw_device_event")
            import
            type(c_ptr), value :: device
            integer(c_int32_t), value :: core, lane, index
            type(c_lap_event), intent(inout) :: event
        end function
        integer(c_size_t) function c_strlen(text) bind(c, name="strlen")
            import
            type(c_ptr), value :: text
        end function
    end interface
