! Uses all of the module, on a clock of whole seconds that only it moves.
module callbacks
    use, intrinsic :: iso_c_binding
    implicit none
    integer(c_int64_t) :: seconds = 1, widgets = 0
contains
    integer(c_int64_t) function read_seconds(context) bind(c)
        type(c_ptr), value :: context
        read_seconds = seconds
    end function

    integer(c_int) function read_widgets(context, raw) bind(c)
        type(c_ptr), value :: context
        integer(c_int64_t), intent(out) :: raw(*)
        raw(1:2) = [widgets, 1000 * widgets]
        read_widgets = merge(-61, 0, widgets < 0) ! what a set gives before a start
    end function
end module

program interface
    use, intrinsic :: iso_fortran_env
    use callbacks
    use lapwing
    implicit none

    print "(l1, 1x, a)", lw_set_clock(read_seconds, c_null_ptr, 1), lw_version()
    call name_phases
    call use_threads
    call leave_loops
    call count_widgets
    call set_parameters
    call lw_flush

contains

    subroutine name_phases
        character(40) :: padded
        type(lw_pending) :: outer, inner
        padded = "two words"
        call lw_begin(padded)
        call lw_begin("inner  ")
        seconds = seconds + 1
        call lw_bytes(1_int8)
        call lw_bytes(20_int16)
        call lw_bytes(300)
        call lw_bytes(5000000000_int64)
        call lw_bytes(4000.0)
        call lw_bytes(-1)
        call lw_bytes(1d300)
        call lw_items("many")
        call lw_next(padded(1:3))
        seconds = seconds + 2
        call lw_items(7_int64)
        call lw_end
        call lw_end("two words")
        call lw_keep(padded)
        call lw_keep([1.0, 2.0])
        call lw_pending_begin(outer, "gpu0 ", "kernel")
        call lw_pending_begin(inner, "gpu0", "part", outer)
        call lw_pending_fail(inner, "no event ")
        call lw_pending_work(outer, items=9)
        call lw_pending_end(outer, 2.5d9)
        call lw_pending_end(outer, 1)
    end subroutine

    subroutine use_threads
        integer(lw_parent_t) :: parent
        integer :: i
        call lw_begin("solve")
        parent = lw_parent()
        !$omp parallel do num_threads(4)
        do i = 1, 4000
            call lw_adopt(parent)
            call lw_begin(trim(merge("even   ", "odd    ", mod(i, 2) == 0)))
            call lw_end
        end do
        call lw_end
    end subroutine

    subroutine leave_by_return
        type(lw_loop) :: loop
        call lw_loop_begin(loop, "RETURN", 0, 5)
        do while (lw_loop_next(loop))
            return
        end do
    end subroutine

    subroutine leave_loops
        type(lw_loop) :: loop
        integer :: passes
        passes = 0
        call lw_loop_begin(loop, "WHOLE  ", 2_int8, 3_int64)
        do while (lw_loop_next(loop))
            passes = passes + 1
        end do
        print "(i0, a, l1)", passes, " passes ", lw_loop_next(loop)
        call lw_loop_begin(loop, "EXIT", 0, 5)
        do while (lw_loop_next(loop))
            exit
        end do
        call lw_loop_end(loop)
        call leave_by_return
        call lw_rep_begin("OWN", .true._c_bool)
        call lw_rep_end
        call lw_rep_begin("OWN", is_warmup=.false.)
        call lw_rep_end
        call lw_rep_begin("OWN")
        call lw_rep_abandon
        call lw_rep_begin("OWN")
        call lw_check(.false._int64)
        call lw_rep_end
    end subroutine

    subroutine count_widgets
        type(lw_counters) :: set
        type(lw_count), allocatable :: totals(:), counts(:)
        type(lw_counter_info) :: infos(2)
        integer :: i, stat
        infos(1)%name = "made"
        infos(2) = lw_counter_info("mass ", "kg", per_unit=500d0)
        call lw_counters_register("shop", infos, read_widgets)
        call lw_counters_create(set)
        call lw_counters_add(set, "user:shop:made,user:shop:mass   ")
        call lw_counters_read(set, counts, stat)
        print "(i0, 1x, i0)", stat, size(counts)
        call lw_counters_start(set)
        do i = 1, 2
            widgets = widgets + 3
            call lw_counters_accumulate(set, totals)
        end do
        widgets = widgets + 100
        call lw_counters_reset(set)
        widgets = widgets + 1
        call lw_counters_stop(set, counts)
        do i = 1, lw_counters_size(set)
            print "(a, 2f6.1, 1x, i0, 5a)", totals(i)%name, totals(i)%value, counts(i)%value, &
                counts(i)%raw, " [", counts(i)%unit, "] [", counts(i)%missing, "]"
        end do
        call lw_counters_add(set, "io:wcahr", stat)
        print "(i0, 1x, a)", stat, lw_counters_error(set)
        call lw_counters_start(set)
        widgets = -1
        call lw_counters_stop(set, counts, stat)
        print "(i0, 1x, a)", stat, counts(1)%missing
        call lw_counters_destroy(set)
        call lw_counters_start(set)
    end subroutine

    subroutine set_parameters
        character(20) :: padded
        padded = "abc"
        call lw_param("byte", -2_int8)
        call lw_param("long", 2_int64**40)
        call lw_param("single", 0.5)
        call lw_param("widest", real(0.25, real_kinds(size(real_kinds))))
        call lw_param("largest", int(3, integer_kinds(size(integer_kinds))))
        call lw_param("flag", .true.)
        call lw_param("padded", padded)
        call lw_param("joined", trim(padded) // "d")
        call lw_param_int("int", 4_int16)
        call lw_param_real("real", 1.5d0)
        call lw_param_text("text", "12 ")
        call lw_param("gone", 1)
        call lw_param_unset("gone")
        call lw_rep_begin("PARAMETERS")
        call lw_value("result", 42)
        call lw_rep_end
    end subroutine

end program
