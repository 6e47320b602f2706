    ! The lap tables of a device's cores: see lapwing/collector.h. Cores and lanes count from 0.

    ! Give either the address of the tables, or a bind(c) function that copies one.
    recursive subroutine lw_device_open(device, name, cores, table_bytes, tables, read, context, &
                                        lanes, frequency_hz, parent, flags)
        type(lw_device), intent(out) :: device
        character(*), intent(in) :: name
        class(*), intent(in) :: cores, table_bytes
        type(c_ptr), intent(in), optional :: tables, context
        procedure(table_reader), optional :: read
        class(*), intent(in), optional :: lanes, frequency_hz
        integer(lw_parent_t), intent(in), optional :: parent
        integer(int64), intent(in), optional :: flags
        type(text), target :: own_name
        type(c_device_options) :: options
        integer(int64) :: size_bytes
        if (.not. is_index(cores, options%cores, "lw_device_open")) return
        if (.not. is_count(table_bytes, size_bytes, "lw_device_open")) return
        if (present(lanes)) then
            if (.not. is_index(lanes, options%lanes, "lw_device_open")) return
        end if
        if (present(frequency_hz)) then
            if (.not. is_count(frequency_hz, options%frequency_hz, "lw_device_open")) return
        end if
        options%size = c_sizeof(options)
        options%name = held(own_name, name)
        options%table_bytes = int(size_bytes, c_size_t)
        if (present(tables)) options%tables = tables
        if (present(read)) options%read = c_funloc(read)
        if (present(context)) options%context = context
        if (present(parent)) options%parent = parent
        if (present(flags)) options%flags = flags
        device%handle = c_device_open(options)
    end subroutine

    ! These two are subroutines, since a compiler may skip a function whose value it does not need.
    recursive subroutine lw_device_collect(device, has_finished)
        type(lw_device), intent(in) :: device
        logical, intent(out), optional :: has_finished
        logical :: answer
        answer = c_device_collect(device%handle)
        if (present(has_finished)) has_finished = answer
    end subroutine

    recursive subroutine lw_device_wait(device, timeout_s, has_finished)
        type(lw_device), intent(in) :: device
        class(*), intent(in) :: timeout_s
        logical, intent(out), optional :: has_finished
        real(real64) :: seconds
        logical :: answer
        answer = is_real(timeout_s, seconds, "lw_device_wait")
        if (answer) answer = c_device_wait(device%handle, seconds)
        if (present(has_finished)) has_finished = answer
    end subroutine

    recursive subroutine lw_device_close(device)
        type(lw_device), intent(inout) :: device
        call c_device_close(device%handle)
        device%handle = c_null_ptr
    end subroutine

    ! A lap that is not there has no calls.
    recursive type(lw_lap_figures) function lw_device_lap(device, core, lane, name) result(figures)
        type(lw_device), intent(in) :: device
        class(*), intent(in) :: core, lane
        character(*), intent(in) :: name
        type(c_lap_figures) :: found
        integer(c_int32_t) :: core_number, lane_number
        figures = lw_lap_figures()
        found%size = c_sizeof(found)
        if (.not. is_index(core, core_number, "lw_device_lap")) return
        if (.not. is_index(lane, lane_number, "lw_device_lap")) return
        if (.not. c_device_lap(device%handle, core_number, lane_number, c_text(name), found)) return
        figures = lw_lap_figures(found%calls, found%total_ticks, found%min_ticks, found%max_ticks, &
                                 found%last_ticks)
    end function

    ! The first event is number 1. Beyond the ends, the name is "".
    recursive type(lw_lap_event) function lw_device_event(device, core, lane, index) result(event)
        type(lw_device), intent(in) :: device
        class(*), intent(in) :: core, lane, index
        type(c_lap_event) :: found
        integer(c_int32_t) :: core_number, lane_number, number
        event = lw_lap_event("")
        found%size = c_sizeof(found)
        if (.not. is_index(core, core_number, "lw_device_event")) return
        if (.not. is_index(lane, lane_number, "lw_device_event")) return
        if (.not. is_index(index, number, "lw_device_event")) return
        if (number == 0) return
        if (.not. c_device_event(device%handle, core_number, lane_number, number - 1, found)) return
        call copy_text(found%name, event%name)
        event%start_ticks = found%start_ticks
        event%length_ticks = found%length_ticks
    end function

    ! Work that a device does later, and times itself: see lapwing/collector.h.

    recursive subroutine lw_pending_begin(pending, device, name, outer)
        type(lw_pending), intent(out) :: pending
        character(*), intent(in) :: device, name
        type(lw_pending), intent(in), optional :: outer
        type(c_ptr) :: outer_handle
        outer_handle = c_null_ptr
        if (present(outer)) outer_handle = outer%handle
        pending%handle = c_pending_begin(c_text(device), outer_handle, c_text(name))
    end subroutine

    recursive subroutine lw_pending_work(pending, bytes, items)
        type(lw_pending), intent(in) :: pending
        class(*), intent(in), optional :: bytes, items
        integer(int64) :: number
        if (present(bytes)) then
            if (is_count(bytes, number, "lw_pending_work")) &
                call c_pending_work(pending%handle, number, 0_int64)
        end if
        if (present(items)) then
            if (is_count(items, number, "lw_pending_work")) &
                call c_pending_work(pending%handle, 0_int64, number)
        end if
    end subroutine

    recursive subroutine lw_pending_end(pending, elapsed_ns)
        type(lw_pending), intent(inout) :: pending
        class(*), intent(in) :: elapsed_ns
        integer(int64) :: number
        if (is_count(elapsed_ns, number, "lw_pending_end")) then
            call c_pending_end(pending%handle, number)
            pending%handle = c_null_ptr
        else
            call lw_pending_fail(pending, "lw_pending_end was given no time")
        end if
    end subroutine

    recursive subroutine lw_pending_fail(pending, reason)
        type(lw_pending), intent(inout) :: pending
        character(*), intent(in) :: reason
        call c_pending_fail(pending%handle, c_text(reason))
        pending%handle = c_null_ptr
    end subroutine
