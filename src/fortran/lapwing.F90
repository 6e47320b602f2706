! Lapwing for Fortran: the calls of lapwing.h, counters.h and collector.h under the same names.
!
!     type(lw_loop) :: loop
!     call lw_param("n_elements", n)
!     call lw_loop_begin(loop, "SUM", 1, 10)
!     do while (lw_loop_next(loop))
!         call lw_begin("fill");  a = 1;           call lw_bytes(8 * n)
!         call lw_next("sum");    total = sum(a);  call lw_items(n)
!         call lw_end("sum")
!     end do
!
! Trailing blanks are no part of a name. Numbers and logicals may be of any kind.
! This is one file so that it is simple to compile with a program: link that with -llapwing.
! Procedures are recursive so that no compiler gives them static variables, which threads share.
module lapwing
    use, intrinsic :: iso_c_binding
    use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64, real32, real64, real128, &
                                             error_unit
    implicit none
    private

    public :: lw_begin, lw_next, lw_end, lw_parent, lw_adopt
    public :: lw_loop_begin, lw_loop_next, lw_loop_end, lw_rep_begin, lw_rep_end, lw_rep_abandon
    public :: lw_param, lw_param_int, lw_param_real, lw_param_text, lw_param_unset
    public :: lw_bytes, lw_items, lw_value, lw_check, lw_keep, lw_flush, lw_set_clock, lw_version
    public :: lw_device_open, lw_device_collect, lw_device_wait, lw_device_close
    public :: lw_device_lap, lw_device_event, lw_set_emulated
    public :: lw_pending_begin, lw_pending_work, lw_pending_end, lw_pending_fail
    public :: lw_counters_create, lw_counters_destroy, lw_counters_add, lw_counters_size
    public :: lw_counters_info, lw_counters_start, lw_counters_read, lw_counters_accumulate
    public :: lw_counters_stop, lw_counters_reset, lw_counters_error, lw_counters_register

    ! The kind of what lw_parent gives.
    integer, parameter, public :: lw_parent_t = c_int64_t

    integer, parameter, public :: LW_COUNTER_COUNT = 0, LW_COUNTER_GAUGE = 1, LW_COUNTER_PEAK = 2
    integer, parameter, public :: LW_COUNTER_PROCESS = 0, LW_COUNTER_THREAD = 1, &
                                  LW_COUNTER_NODE = 2, LW_COUNTER_DEVICE = 3
    integer(int64), parameter, public :: LW_COUNT_SCALED = 16, LW_COUNT_SATURATED = 32, &
        LW_COUNT_BELOW_RESOLUTION = 128, LW_COUNT_STUCK = 1024, LW_COUNT_PARTIAL = 2048
    integer(int64), parameter, public :: LW_COUNTERS_THIS_THREAD = 1, LW_COUNTER_SOURCE_SLOW = 1
    integer(int64), parameter, public :: LW_DEVICE_EMULATED = 1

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

    ! The state of a loop of repetitions. Do not copy one that is under way.
    type, public :: lw_loop
        private
        type(c_loop) :: state = c_loop(0)
        logical :: is_under_way = .false.
    contains
        final :: lw_loop_end
    end type

    type, public :: lw_device
        private
        type(c_ptr) :: handle = c_null_ptr
    end type

    ! What the table does not keep is -1.
    type, public :: lw_lap_figures
        integer(int64) :: calls = 0, total_ticks = -1, min_ticks = -1, max_ticks = -1, &
                          last_ticks = -1
    end type

    type, public :: lw_lap_event
        character(:), allocatable :: name
        integer(int64) :: start_ticks = -1, length_ticks = -1
    end type

    type, public :: lw_pending
        private
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public :: lw_counters
        private
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, public :: lw_count
        character(:), allocatable :: name, unit
        real(real64) :: value = 0 ! NaN if missing
        integer(int64) :: raw = 0, flags = 0
        real(real64) :: coverage = 0
        character(:), allocatable :: missing ! why there is no value, or ""
        type(c_count), private :: state = c_count()
    end type

    type, public :: lw_counter_info
        character(:), allocatable :: name, unit, description
        integer :: kind = LW_COUNTER_COUNT, scope = LW_COUNTER_PROCESS
        real(real64) :: per_unit = 0
        integer(int64) :: wrap = 0, ceiling = 0, update_ns = 0, poll_ns = 0
    end type

    type :: text
        character(kind=c_char), allocatable :: letters(:)
    end type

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

contains

    ! Phases. Their names are copied on the stack, where trim would allocate.

    recursive subroutine lw_begin(name)
        character(*), intent(in) :: name
        character(len_trim(name) + 1, c_char) :: copy
        call terminate(name, copy)
        call c_begin(copy)
    end subroutine

    recursive subroutine lw_next(name)
        character(*), intent(in) :: name
        character(len_trim(name) + 1, c_char) :: copy
        call terminate(name, copy)
        call c_next(copy)
    end subroutine

    ! Without a name, it ends the innermost phase.
    recursive subroutine lw_end(name)
        character(*), intent(in), optional :: name
        if (present(name)) then
            call end_named(name)
        else
            call c_end(c_null_ptr)
        end if
    end subroutine

    recursive subroutine end_named(name)
        character(*), intent(in) :: name
        character(len_trim(name) + 1, c_char), target :: copy
        call terminate(name, copy)
        call c_end(c_loc(copy(1:1)))
    end subroutine

    recursive subroutine lw_adopt(parent)
        class(*), intent(in) :: parent
        integer(int64) :: number
        if (is_integer(parent, number, "lw_adopt")) call c_adopt(number)
    end subroutine

    ! Repetitions. LAPWING_WARMUP and LAPWING_REPS override a loop's numbers.

    recursive subroutine lw_loop_begin(loop, benchmark, warmup, passes)
        type(lw_loop), intent(inout) :: loop
        character(*), intent(in) :: benchmark
        class(*), intent(in) :: warmup, passes
        integer(int64) :: warmup_count, pass_count
        call lw_loop_end(loop)
        if (.not. is_integer(warmup, warmup_count, "the warm-up of lw_loop_begin")) warmup_count = 0
        if (.not. is_integer(passes, pass_count, "the passes of lw_loop_begin")) pass_count = 1
        loop%state = c_loop_begin(c_text(benchmark), warmup_count, pass_count)
        loop%is_under_way = .true.
    end subroutine

    ! Ends the pass that is open, and says whether another has begun.
    recursive logical function lw_loop_next(loop)
        type(lw_loop), intent(inout) :: loop
        lw_loop_next = .false.
        if (loop%is_under_way) lw_loop_next = c_loop_next(loop%state)
        if (.not. lw_loop_next) call lw_loop_end(loop)
    end function

    ! For a loop that was left by exit: its last pass is listed as unfinished.
    recursive subroutine lw_loop_end(loop)
        type(lw_loop), intent(inout) :: loop
        if (loop%is_under_way) call c_loop_end(loop%state)
        loop%is_under_way = .false.
    end subroutine

    recursive subroutine lw_rep_begin(benchmark, is_warmup)
        character(*), intent(in) :: benchmark
        class(*), intent(in), optional :: is_warmup
        logical(c_bool) :: warms_up
        warms_up = .false.
        if (present(is_warmup)) then
            if (.not. is_logical(is_warmup, warms_up, "is_warmup of lw_rep_begin")) &
                warms_up = .false.
        end if
        call c_rep_begin(c_text(benchmark), warms_up)
    end subroutine

    ! Parameters, work and results.

    ! The parameter's type follows the value's. A logical is 0 or 1.
    recursive subroutine lw_param(name, value)
        character(*), intent(in) :: name
        class(*), intent(in) :: value
        integer(int64) :: whole
        logical(c_bool) :: truth
        select type (value)
        type is (character(*))
            call lw_param_text(name, value)
        class default
            if (is_logical(value, truth)) then
                call c_param_int(c_text(name), merge(1_int64, 0_int64, truth))
            else if (is_exact_integer(value, whole)) then
                call c_param_int(c_text(name), whole)
            else
                call lw_param_real(name, value)
            end if
        end select
    end subroutine

    recursive subroutine lw_param_int(name, value)
        character(*), intent(in) :: name
        class(*), intent(in) :: value
        integer(int64) :: number
        if (is_integer(value, number, "parameter " // name)) call c_param_int(c_text(name), number)
    end subroutine

    recursive subroutine lw_param_real(name, value)
        character(*), intent(in) :: name
        class(*), intent(in) :: value
        real(real64) :: number
        if (is_real(value, number, "parameter " // name)) call c_param_real(c_text(name), number)
    end subroutine

    recursive subroutine lw_param_text(name, value)
        character(*), intent(in) :: name, value
        call c_param_text(c_text(name), c_text(value))
    end subroutine

    recursive subroutine lw_param_unset(name)
        character(*), intent(in) :: name
        call c_param_unset(c_text(name))
    end subroutine

    recursive subroutine lw_bytes(count)
        class(*), intent(in) :: count
        integer(int64) :: number
        if (is_count(count, number, "lw_bytes")) call c_bytes(number)
    end subroutine

    recursive subroutine lw_items(count)
        class(*), intent(in) :: count
        integer(int64) :: number
        if (is_count(count, number, "lw_items")) call c_items(number)
    end subroutine

    recursive subroutine lw_value(name, value)
        character(*), intent(in) :: name
        class(*), intent(in) :: value
        real(real64) :: number
        if (is_real(value, number, "lw_value")) call c_value(c_text(name), number)
    end subroutine

    recursive subroutine lw_check(passed)
        class(*), intent(in) :: passed
        logical(c_bool) :: truth
        if (is_logical(passed, truth, "lw_check")) call c_check(truth)
    end subroutine

    ! Keeps the optimiser from removing the work that makes a scalar or an array.
    recursive subroutine lw_keep(result)
        type(*), target :: result(..)
        type(c_ptr), volatile :: address
        address = c_loc(result)
    end subroutine

    recursive logical function lw_set_clock(read, context, ticks_per_second)
        procedure(clock_reader) :: read
        type(c_ptr), intent(in) :: context
        class(*), intent(in) :: ticks_per_second
        integer(int64) :: hz
        lw_set_clock = is_count(ticks_per_second, hz, "lw_set_clock")
        if (lw_set_clock) lw_set_clock = c_set_clock(c_funloc(read), context, hz)
    end function

    recursive function lw_version()
        character(:), allocatable :: lw_version
        call copy_text(c_version(), lw_version)
    end function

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

    ! Counter sets. `stat` gets 0 or a negative errno value; without it, an error is printed.

    recursive subroutine lw_counters_create(set, flags)
        type(lw_counters), intent(out) :: set
        integer(int64), intent(in), optional :: flags
        type(c_options) :: options
        options = c_options(0, 0)
        options%size = c_sizeof(options)
        if (present(flags)) options%flags = flags
        set%handle = c_counters_create(options)
    end subroutine

    recursive subroutine lw_counters_destroy(set)
        type(lw_counters), intent(inout) :: set
        call c_counters_destroy(set%handle)
        set%handle = c_null_ptr
    end subroutine

    recursive subroutine lw_counters_add(set, names, stat)
        type(lw_counters), intent(in) :: set
        character(*), intent(in) :: names
        integer, intent(out), optional :: stat
        call conclude(set, c_counters_add(set%handle, c_text(names)), stat)
    end subroutine

    recursive integer function lw_counters_size(set)
        type(lw_counters), intent(in) :: set
        lw_counters_size = int(c_counters_size(set%handle))
    end function

    ! The first counter is number 1. Beyond the ends, the name is "".
    recursive type(lw_counter_info) function lw_counters_info(set, index) result(info)
        type(lw_counters), intent(in) :: set
        integer, intent(in) :: index
        type(c_info), pointer :: found
        info = lw_counter_info("", "", "")
        if (index < 1) return
        if (index > lw_counters_size(set)) return
        call c_f_pointer(c_counters_info(set%handle, int(index - 1, c_size_t)), found)
        info = lw_counter_info("", "", "", found%kind, found%scope, found%per_unit, found%wrap, &
                               found%ceiling, found%update_ns, found%poll_ns)
        call copy_text(found%name, info%name)
        call copy_text(found%unit, info%unit)
        call copy_text(found%description, info%description)
    end function

    recursive subroutine lw_counters_start(set, stat)
        type(lw_counters), intent(in) :: set
        integer, intent(out), optional :: stat
        call conclude(set, c_counters_start(set%handle), stat)
    end subroutine

    recursive subroutine lw_counters_reset(set, stat)
        type(lw_counters), intent(in) :: set
        integer, intent(out), optional :: stat
        call conclude(set, c_counters_reset(set%handle), stat)
    end subroutine

    ! These three size `counts`. A call that comes out of turn leaves it as it was, or empty.
    recursive subroutine lw_counters_read(set, counts, stat)
        type(lw_counters), intent(in) :: set
        type(lw_count), allocatable, intent(out) :: counts(:)
        integer, intent(out), optional :: stat
        call fill(set, c_counters_read, counts, stat)
    end subroutine

    recursive subroutine lw_counters_accumulate(set, counts, stat)
        type(lw_counters), intent(in) :: set
        type(lw_count), allocatable, intent(inout) :: counts(:)
        integer, intent(out), optional :: stat
        call fill(set, c_counters_accumulate, counts, stat)
    end subroutine

    recursive subroutine lw_counters_stop(set, counts, stat)
        type(lw_counters), intent(in) :: set
        type(lw_count), allocatable, intent(out), optional :: counts(:)
        integer, intent(out), optional :: stat
        type(lw_count), allocatable :: final_counts(:)
        call fill(set, c_counters_stop, final_counts, stat)
        if (present(counts)) call move_alloc(final_counts, counts)
    end subroutine

    recursive function lw_counters_error(set)
        type(lw_counters), intent(in) :: set
        character(:), allocatable :: lw_counters_error
        call copy_text(c_counters_error(set%handle), lw_counters_error)
    end function

    ! A source of your own. Its procedures must be bind(c), and a module's or external.
    recursive subroutine lw_counters_register(name, counters, read, context, start, stop, reset, &
                                              flags, stat)
        character(*), intent(in) :: name
        type(lw_counter_info), intent(in) :: counters(:)
        procedure(source_reader) :: read
        type(c_ptr), intent(in), optional :: context
        procedure(source_action), optional :: start, stop, reset
        integer(int64), intent(in), optional :: flags
        integer, intent(out), optional :: stat
        type(text), target :: own_name, texts(3, size(counters))
        type(c_info), target :: infos(max(size(counters), 1))
        type(c_source) :: source
        integer :: i, status
        do i = 1, size(counters)
            associate (it => counters(i))
                infos(i) = c_info(c_sizeof(infos(i)), held(texts(1, i), it%name), &
                                  held(texts(2, i), it%unit), held(texts(3, i), it%description), &
                                  it%kind, it%scope, it%per_unit, it%wrap, it%ceiling, &
                                  it%update_ns, it%poll_ns)
            end associate
        end do
        source = c_source(c_sizeof(source), held(own_name, name), c_loc(infos), size(counters), 0, &
                          c_null_ptr, c_funloc(read), c_null_funptr, c_null_funptr, c_null_funptr)
        if (present(flags)) source%flags = flags
        if (present(context)) source%context = context
        if (present(start)) source%start = c_funloc(start)
        if (present(stop)) source%stop = c_funloc(stop)
        if (present(reset)) source%reset = c_funloc(reset)
        status = c_counters_register(source)
        if (present(stat)) then
            stat = status
        else if (status /= 0) then
            write (error_unit, "(3a)") 'lapwing: source "', trim(name), '" is not registered: &
                &names must be new, and of letters, digits and "_-."'
        end if
    end subroutine

    recursive subroutine conclude(set, status, stat)
        type(lw_counters), intent(in) :: set
        integer(c_int), intent(in) :: status
        integer, intent(out), optional :: stat
        character(:), allocatable :: message
        if (present(stat)) then
            stat = status
        else if (status /= 0) then
            call copy_text(c_counters_error(set%handle), message)
            write (error_unit, "(2a)") "lapwing: ", message
        end if
    end subroutine

    recursive subroutine fill(set, reader, counts, stat)
        type(lw_counters), intent(in) :: set
        procedure(count_reader) :: reader
        type(lw_count), allocatable, intent(inout) :: counts(:)
        integer, intent(out), optional :: stat
        integer(c_int), parameter :: no_such_process = -3, no_data = -61
        type(c_count), allocatable :: states(:)
        type(lw_counter_info) :: info
        integer(c_int) :: status
        integer :: i
        if (.not. allocated(counts)) allocate (counts(0))
        allocate (states(lw_counters_size(set)))
        do i = 1, min(size(counts), size(states))
            states(i) = counts(lbound(counts, 1) + i - 1)%state
        end do
        status = reader(set%handle, states, size(states, kind=c_size_t))
        call conclude(set, status, stat)
        ! A source may give the errors of a call out of turn too, but then leaves a reason.
        if (status == no_such_process .or. status == no_data) then
            if (.not. any([(c_associated(states(i)%missing), i=1, size(states))])) return
        end if
        deallocate (counts)
        allocate (counts(size(states)))
        do i = 1, size(states)
            info = lw_counters_info(set, i)
            call move_alloc(info%name, counts(i)%name)
            call move_alloc(info%unit, counts(i)%unit)
            call copy_text(states(i)%missing, counts(i)%missing)
            counts(i)%state = states(i)
            counts(i)%value = states(i)%value
            counts(i)%raw = states(i)%raw
            counts(i)%flags = states(i)%flags
            counts(i)%coverage = states(i)%coverage
        end do
    end subroutine

    ! Conversions.

    recursive subroutine terminate(name, copy)
        character(*), intent(in) :: name
        character(*, c_char), intent(out) :: copy
        copy(:len(copy) - 1) = name(:len(copy) - 1)
        copy(len(copy):len(copy)) = c_null_char
    end subroutine

    recursive function c_text(name)
        character(*), intent(in) :: name
        character(len_trim(name) + 1, c_char) :: c_text
        call terminate(name, c_text)
    end function

    ! A C string that lasts as long as `room`. One that is not allocated counts as absent.
    recursive type(c_ptr) function held(room, name)
        type(text), target, intent(inout) :: room
        character(*), intent(in), optional :: name
        held = c_null_ptr
        if (.not. present(name)) return
        room%letters = transfer(c_text(name), c_null_char, len_trim(name) + 1)
        held = c_loc(room%letters)
    end function

    recursive subroutine copy_text(address, copy)
        type(c_ptr), intent(in) :: address
        character(:), allocatable, intent(out) :: copy
        character(kind=c_char), pointer :: letters(:)
        integer :: i
        if (.not. c_associated(address)) then
            copy = ""
            return
        end if
        call c_f_pointer(address, letters, [c_strlen(address)])
        allocate (character(size(letters)) :: copy)
        do i = 1, size(letters)
            copy(i:i) = letters(i)
        end do
    end subroutine

    recursive subroutine refuse(what, why)
        character(*), intent(in) :: what, why
        call c_warn(c_text("bad-argument"), c_text(trim(what) // " is ignored: " // why))
    end subroutine

    recursive logical function is_exact_integer(value, number)
        class(*), intent(in) :: value
        integer(int64), intent(out) :: number
        is_exact_integer = .true.
        number = 0
        select type (value)
        type is (integer(int32)); number = value
        type is (integer(int64)); number = value
        type is (integer(int16)); number = value
        type is (integer(int8)); number = value
#ifdef __GFC_INT_16__
        type is (integer(16))
            is_exact_integer = value >= -huge(number) .and. value <= huge(number)
            if (is_exact_integer) number = int(value, int64)
#endif
        class default; is_exact_integer = .false.
        end select
    end function

    ! Each of these converts a value and says whether it could, after a warning if not.

    recursive logical function is_real(value, number, what)
        class(*), intent(in) :: value
        real(real64), intent(out) :: number
        character(*), intent(in) :: what
        integer(int64) :: whole
        is_real = .true.
        select type (value)
        type is (real(real64)); number = value
        type is (real(real32)); number = value
#ifdef __GFC_REAL_10__
        type is (real(10)); number = real(value, real64)
#endif
#if defined(__GFC_REAL_16__) || defined(__INTEL_COMPILER) || defined(_CRAYFTN)
        type is (real(real128)); number = real(value, real64)
#endif
#ifdef __GFC_INT_16__
        type is (integer(16)); number = real(value, real64)
#endif
        class default
            is_real = is_exact_integer(value, whole)
            number = real(whole, real64)
            if (.not. is_real) call refuse(what, "it takes an integer or a real")
        end select
    end function

    ! A real is rounded, since 8d0 * n is how many programs keep clear of an overflow.
    recursive logical function is_integer(value, number, what)
        class(*), intent(in) :: value
        integer(int64), intent(out) :: number
        character(*), intent(in) :: what
        integer(int64), parameter :: bits_of_2_to_63 = ishft(1023_int64 + 63, 52)
        real(real64) :: rough
        is_integer = is_exact_integer(value, number)
        if (is_integer) return
        if (.not. is_real(value, rough, what)) return
        ! By its bits, as comparing a NaN may trap.
        is_integer = ibclr(transfer(rough, number), 63) < bits_of_2_to_63
        if (is_integer) number = nint(rough, int64)
        if (.not. is_integer) call refuse(what, "its number is beyond a 64-bit integer")
    end function

    recursive logical function is_count(value, number, what)
        class(*), intent(in) :: value
        integer(int64), intent(out) :: number
        character(*), intent(in) :: what
        is_count = is_integer(value, number, what)
        if (.not. is_count .or. number >= 0) return
        is_count = .false.
        call refuse(what, "its count is negative; if a product overflowed, write 8_int64 * n")
    end function

    recursive logical function is_index(value, number, what)
        class(*), intent(in) :: value
        integer(c_int32_t), intent(out) :: number
        character(*), intent(in) :: what
        integer(int64) :: wide
        number = 0
        is_index = is_integer(value, wide, what)
        if (.not. is_index) return
        is_index = wide >= 0 .and. wide <= huge(number)
        if (is_index) number = int(wide, c_int32_t)
        if (.not. is_index) call refuse(what, "a number is negative, or beyond a 32-bit integer")
    end function

    recursive logical function is_logical(value, truth, what)
        class(*), intent(in) :: value
        logical(c_bool), intent(out) :: truth
        character(*), intent(in), optional :: what
        is_logical = .true.
        truth = .false.
        select type (value)
        type is (logical(int32)); truth = logical(value, c_bool)
        type is (logical(int64)); truth = logical(value, c_bool)
        type is (logical(int16)); truth = logical(value, c_bool)
        type is (logical(int8)); truth = logical(value, c_bool)
#ifdef __GFC_INT_16__
        type is (logical(16)); truth = logical(value, c_bool)
#endif
        class default
            is_logical = .false.
            if (present(what)) call refuse(what, "it takes a logical")
        end select
    end function

end module
