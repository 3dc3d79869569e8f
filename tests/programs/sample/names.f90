! Each procedure with a loop takes 0.03 s.
module solver
contains
  subroutine relax()
    double precision, volatile :: total
    double precision :: start, now
    integer :: i
    call cpu_time(start)
    do
      do i = 1, 100000
        total = total + i
      end do
      call cpu_time(now)
      if (now - start > 0.03) exit
    end do
  end subroutine
end module

subroutine drive()
  use solver
  call relax()
end subroutine

program names
  call drive()
end program
