! Prints how deeply it holds a lock, which is 2.
program nest_lock
    use omp_lib
    integer(omp_nest_lock_kind) :: lock
    integer :: first
    call omp_init_nest_lock(lock)
    first = omp_test_nest_lock(lock)
    print *, omp_test_nest_lock(lock)
end program
