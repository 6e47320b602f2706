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
