! Named regions for `treering run --probe`, as in probe.h. Compile this file with the program.
module treering_probe
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: tr_region_begin, tr_region_end, tr_region_count

  abstract interface
    subroutine hook(name) bind(c)
      import :: c_char
      character(kind=c_char), intent(in) :: name(*)
    end subroutine
    subroutine count_hook(flops, bytes) bind(c)
      import :: c_double
      real(c_double), value :: flops, bytes
    end subroutine
  end interface

  interface
    function dlsym(handle, symbol) bind(c)
      import :: c_char, c_funptr, c_ptr
      type(c_ptr), value :: handle
      character(kind=c_char), intent(in) :: symbol(*)
      type(c_funptr) :: dlsym
    end function
  end interface

  ! Each is 1 until it has been looked up. Threads that race to do that all store the same word.
  integer(c_intptr_t), volatile :: hooks(3) = 1

contains

  recursive subroutine tr_region_begin(name)
    character(*), intent(in) :: name
    if (hooks(1) /= 0) call call_hook(1, 'treering_probe_begin', name)
  end subroutine

  recursive subroutine tr_region_end(name)
    character(*), intent(in) :: name
    if (hooks(2) /= 0) call call_hook(2, 'treering_probe_end', name)
  end subroutine

  recursive subroutine tr_region_count(flops, bytes)
    real(c_double), intent(in) :: flops, bytes
    procedure(count_hook), pointer :: found
    if (.not. has_hook(3, 'treering_probe_work')) return
    call c_f_procpointer(transfer(hooks(3), c_null_funptr), found)
    call found(flops, bytes)
  end subroutine

  recursive logical function has_hook(which, symbol)
    integer, intent(in) :: which
    character(*), intent(in) :: symbol
    if (hooks(which) == 1) hooks(which) = transfer(dlsym(c_null_ptr, symbol // c_null_char), 0_c_intptr_t)
    has_hook = hooks(which) /= 0
  end function

  recursive subroutine call_hook(which, symbol, name)
    integer, intent(in) :: which
    character(*), intent(in) :: symbol, name
    procedure(hook), pointer :: found
    character(len(name) + 1, c_char) :: text
    if (.not. has_hook(which, symbol)) return
    call c_f_procpointer(transfer(hooks(which), c_null_funptr), found)
    text = name
    text(len_trim(name) + 1:len_trim(name) + 1) = c_null_char
    call found(text)
  end subroutine

end module
