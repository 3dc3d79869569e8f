! The same calls through each of MPI's three bindings for Fortran.
program bindings
#if defined(MPI_F08)
  use mpi_f08
#elif defined(USE_MPI)
  use mpi
#endif
  implicit none
#if defined(MPIF_H)
  include 'mpif.h'
#endif
  integer :: error
  double precision :: x(5)
  call MPI_Init(error)
  x = 1
  call MPI_Allreduce(MPI_IN_PLACE, x, 5, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
  if (nint(x(5)) /= 2) error stop
end program
