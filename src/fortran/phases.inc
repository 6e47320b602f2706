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

    ! Keeps the optimiser from removing the work that makes a scalar or an array. The barrier is in
    ! C, since Flang sees through a volatile pointer to a procedure.
    recursive subroutine lw_keep(result)
#ifdef __flang_major__
        ! Flang 19 cannot compile a procedure with an argument of any rank.
        integer, target :: result(*)
        !dir$ ignore_tkr result
#else
        type(*), target :: result(..)
#endif
        call c_keep(c_loc(result))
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
