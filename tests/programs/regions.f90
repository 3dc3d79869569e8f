program regions
  use treering_probe
  implicit none
  character(20) :: padded = 'inner'
  integer :: i
  call tr_region_begin('outer')
  do i = 1, 3
    call tr_region_begin(padded)
    call tr_region_count(5d0, 40d0)
    call tr_region_end('inner')
  end do
  call tr_region_end('outer')
end program
