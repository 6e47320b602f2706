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
        class default
            select type (value)
            type is (integer(widest_integer))
                is_exact_integer = value >= -huge(number) .and. value <= huge(number)
                if (is_exact_integer) number = int(value, int64)
            class default; is_exact_integer = .false.
            end select
        end select
    end function

    recursive logical function is_wide_number(value, number)
        class(*), intent(in) :: value
        real(real64), intent(out) :: number
        is_wide_number = .true.
        select type (value)
        type is (integer(widest_integer)); number = real(value, real64)
        type is (real(extended_real)); number = real(value, real64)
        class default
            select type (value)
            type is (real(widest_real)); number = real(value, real64)
            class default; is_wide_number = .false.
            end select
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
        class default
            if (is_wide_number(value, number)) return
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
        class default
            select type (value)
            type is (logical(widest_logical)); truth = logical(value, c_bool)
            class default
                is_logical = .false.
                if (present(what)) call refuse(what, "it takes a logical")
            end select
        end select
    end function
