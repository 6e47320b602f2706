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
! Trailing blanks are no part of a name. Numbers and logicals may be of any kind, but half
! precision.
! It is installed as one file, which is simple to compile with a program: link that with -llapwing.
! Procedures are recursive so that no compiler gives them static variables, which threads share.
module lapwing
    use, intrinsic :: iso_c_binding
    use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64, real32, real64, real128, &
                                             integer_kinds, logical_kinds, error_unit
    implicit none
    private

    ! Where a compiler has no such kind, it is one of the usual ones. One select type may not name a
    ! kind twice, so each of these is tried in a construct of its own.
    integer, parameter :: widest_integer = maxval(integer_kinds)
    integer, parameter :: widest_logical = maxval(logical_kinds)
    integer, parameter :: extended_real = max(selected_real_kind(18), real64)
    integer, parameter :: widest_real = max(real128, real64)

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

#include "structs.inc"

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

#include "bindings.inc"

contains

#include "phases.inc"

#include "devices.inc"

#include "counters.inc"

#include "conversions.inc"

end module
