"""Programs' output in the layouts of their timers, with round numbers."""


def lammps_stage(seconds: float, procs: int = 8, steps: int = 100) -> str:
    """A half of the time is in Pair, where the ranks differ by 20%, and a quarter in Comm."""
    pair, comm = seconds / 2, seconds / 4
    return f"""\
Per MPI rank memory allocation (min/avg/max) = 2 | 2 | 2 Mbytes
   Step   Temp
      0   1.44
Loop time of {seconds} on {procs} procs for {steps} steps with 4000 atoms

Performance: 9.5 ns/day, 2.5 hours/ns, {steps / seconds} timesteps/s, 1.5 Matom-step/s
99.0% CPU use with {procs // 2} MPI tasks x 2 OpenMP threads

MPI task timing breakdown:
Section |  min time  |  avg time  |  max time  |%varavg| %total
---------------------------------------------------------------
Pair    | {0.8 * pair:g} | {pair:g} | {1.2 * pair:g} |   2.0 | 50.00
Comm    | {comm:g} | {comm:g} | {comm:g} |   0.0 | 25.00
Other   |            | {comm:g}  |            |       | 25.00

Thread timing breakdown (MPI rank 0):
Pair    | 1.0        | 1.0        | 1.0        |   0.0 | 99.00
"""


def lammps(seconds: float = 8, procs: int = 8) -> str:
    return "LAMMPS (2 Aug 2023 - Update 1)\n" + lammps_stage(seconds, procs)


GROMACS_SCREEN = """\
       :-) GROMACS - gmx mdrun, 2024.1 (-:
Using 4 MPI processes
{}
               Core t (s)   Wall t (s)        (%)
       Time:       80.000       10.125      790.1
                 (ns/day)    (hour/ns)
Performance:       12.000        2.000
"""
GROMACS = GROMACS_SCREEN.format("""\
GROMACS:      gmx mdrun, version 2024.1
Running on 2 nodes with total 8 cores, 16 processing units, 4 compatible GPUs
On host a 2 GPUs selected for this run.
Using 2 OpenMP threads per MPI process
There are: 3000 Atoms
 Activity:              Num   Num      Call    Wall time         Giga-Cycles
                        Ranks Threads  Count      (s)         total sum    %
--------------------------------------------------------------------------------
 Force                     3    2        101       8.000        120.000  60.0
 PME GPU mesh *            1    2        101       6.000         30.000  15.0
 PME wait for PP *                                 4.125         20.000  10.0
 Rest                                              2.125         30.000  15.0
--------------------------------------------------------------------------------
 Total                                            10.125        200.000 100.0
 Breakdown of PME mesh activities
 PME spread                1    2        101       2.000         10.000   5.0
""")

ESPRESSO = """\
     Program PWSCF v.7.2 starts on  1Jan2026 at  0: 0: 0
     Number of MPI processes:                 4
     Threads/MPI process:                     2
     number of atoms/cell      =            8

     init_run     :     50.00s CPU     60.00s WALL (       1 calls)
     electrons    :   3000.00s CPU   3500.00s WALL (       1 calls)

     Called by electrons:
     c_bands      :   2500.00s CPU   3000.00s WALL (      10 calls)

     Called by c_bands:
     cegterg      :   2400.00s CPU   2900.00s WALL (      10 calls)

     Called by *egterg:
     h_psi        :   1500.00s CPU   2000.00s WALL (      50 calls)
                                     1900.00s GPU  (      50 calls)

     General routines
     fftw         :   1400.00s CPU   1800.00s WALL (     500 calls)

     PWSCF        :  55m 0.50s CPU      1h 1m WALL

   JOB DONE.
"""

CP2K = """\
 CP2K| version string:                                       CP2K version 2024.1
 GLOBAL| Total number of message passing processes                             4
 GLOBAL| Number of threads for this process                                    2
 SUBROUTINE                       CALLS  ASD         SELF TIME        TOTAL TIME
                                MAXIMUM       AVERAGE  MAXIMUM  AVERAGE  MAXIMUM
 CP2K                                 1  1.0    0.500    0.600    9.900   10.000
 qs_energies                          1  2.0    1.000    1.500    9.000    9.100
 fft3d_ps                            40  7.0    6.000    7.000    6.000    7.000
 -------------------------------------------------------------------------------
"""

VASP = """\
 vasp.6.4.2 20Jul23 (build Jan 01 2026 00:00:00) complex
 executed on             LinuxGNU date 2026.01.01  00:00:00
 running    4 mpi-ranks, with    2 threads/rank, on    1 nodes
   number of dos      NEDOS =    301   number of ions     NIONS =      8
    FEWALD:  cpu time      0.5000: real time      0.5000
    POTLOK:  cpu time      1.0000: real time      1.0000
     EDDAV:  cpu time      2.0000: real time      2.0000
      LOOP:  cpu time      3.0000: real time      3.0000
     EDDAV:  cpu time      2.5000: real time      2.5000
      LOOP:  cpu time      2.5000: real time      2.5000
    FORNL :  cpu time      1.0000: real time      1.0000
     LOOP+:  cpu time*********: real time*********
                         Elapsed time (sec):       10.000
"""

PETSC = """\
------------------------- PETSc Performance Summary: -------------------------
./app on a linux named node1 with 4 processes, by ada Thu Jan  1 00:00:00 2026
Using 2 OpenMP threads
Using Petsc Release Version 3.20.1, Oct 31, 2023
                         Max       Max/Min     Avg       Total
Time (sec):           1.000e+01     1.000   1.000e+01
Flops/sec:            2.000e+08     1.000   2.000e+08  8.000e+08
 0:      Main Stage: 2.0000e+00  20.0%  0.0000e+00   0.0%
 1:    Solve: twice: 8.0000e+00  80.0%  8.0000e+09 100.0%
------------------------------------------------------------------------------
--- Event Stage 0: Main Stage

VecSet                 4 1.0 1.0000e+001000.0 0.00e+00 0.0

--- Event Stage 1: Solve: twice

KSPSolve               2 1.0 7.5000e+00 1.0 2.00e+09 1.0
MatMult               90 1.0 6.0000e+00 1.5 1.00e+09 1.0
VecNorm               90 1.0   nan nan 1.00e+06 1.0
------------------------------------------------------------------------------
"""

AMREX_TABLES = """\
--------------------------------------------------------------
Name            NCalls  Excl. Min  Excl. Avg  Excl. Max   Max %
--------------------------------------------------------------
Fill<2, 3>()        40          5          6          7  70.00%
main()               1          3        3.5          4  40.00%
--------------------------------------------------------------

--------------------------------------------------------------
Name            NCalls  Incl. Min  Incl. Avg  Incl. Max   Max %
--------------------------------------------------------------
main()               1          9        9.5         10 100.00%
Fill<2, 3>()        40          5          6          7  70.00%
--------------------------------------------------------------
"""
AMREX = f"""\
MPI initialized with 4 MPI processes
OMP initialized with 2 OMP threads
CUDA initialized with 4 devices.
AMReX (24.01) initialized
TinyProfiler total time across processes [min...avg...max]: 9 ... 9.5 ... 10

{AMREX_TABLES}
BEGIN REGION step
{AMREX_TABLES.replace("  40 ", "  13 ")}END REGION step
"""


def gptl(solve: float = 6) -> str:
    return f"""\
Stats for thread 0:
                 On  Called Recurse   Wallclock   max   min
  "total"         -       1    -      10.000000  10.0  10.0
    "time step"   -       5    -      {solve:f}   2.0   1.0
*     "halo"      -      20    -       7.000000   0.5   0.1
Overhead sum          =     0.001 wallclock seconds
"""


GPTL_SUMMARY = """\
Total ranks in communicator=4
name    ncalls nranks mean_time   std_dev   wallmax (rank  )   wallmin (rank  )
total        4      4     9.000     0.500    10.000 (     0)     8.000 (     1)
output       6      2     3.000     0.000     3.000 (     0)     3.000 (     1)
"""

TEUCHOS = """\
==============================================================================
                     TimeMonitor results over 4 processors

Timer Name     MinOverProcs    MeanOverProcs    MaxOverProcs    MeanOverCallCounts
------------------------------------------------------------------------------
App (all)      8 (1)           9 (1)            10 (1)          9 (1)
Op*x           5 (1.2e+04)     6 (1.2e+04)      7 (1.2e+04)     0.0005 (1.2e+04)
==============================================================================
"""
TEUCHOS_YAML = """\
# Teuchos::TimeMonitor report
Number of processes: 4
Total times:
  "App: all":
    MinOverProcs: 8
    MeanOverProcs: 9
    MaxOverProcs: 10
Call counts:
  "App: all":
    MeanOverProcs: 3
"""
TEUCHOS_COMPACT = """\
# Teuchos::TimeMonitor report
Number of processes: 4
Total times:  {"App: all": {MinOverProcs: 8, MeanOverProcs: 9, MaxOverProcs: 10, \
MeanOverCallCounts: 3}, op: {MinOverProcs: 5, MeanOverProcs: 6, MaxOverProcs: 7}}
Call counts: {"App: all": {MinOverProcs: 3, MeanOverProcs: 3}}
"""
TEUCHOS_STACKED = """\
Driver: 10 [1]
|   solve: 9 - 90% [2]   {min=8    , max=10   , std dev=1}
|   |   Op: x:   6  - 66.7%  [30]
|   |   Remainder: 3 - 33.3%
|   Remainder: 1 - 10%
"""


def dealii(whole: float = 10, calls: int = 2, solve: float = 6) -> str:
    return f"""\
Running with PETSc on 4 MPI rank(s)...
   Number of degrees of freedom: 1,048,576
+---------------------------------------------+------------+------------+
| Total wallclock time elapsed since start    |   {whole}s |            |
| Section                         | no. calls |  wall time | % of total |
+---------------------------------+-----------+------------+------------+
| Solve system                    |   {calls} |   {solve}s |        60% |
+---------------------------------+-----------+------------+------------+
"""


DEALII_SPREAD = """\
| Total wallclock time elapsed |         9s    1 |       9.5s |        10s    0 |
| Section          | no. calls |   min time  rank |   avg time |   max time  rank |
+------------------------------+------------------+------------+------------------+
| Solve            |         2 |         5s    1 |         6s |         7s    0 |
+------------------------------+------------------+------------+------------------+
"""

PARTHENON = """\
Setup complete, executing driver...
cycle=0 time=0.0e+00 dt=1.0e-01 zone-cycles/wsec_step=0.00e+00
Driver completed.
time=1.00e+00 cycle=10
walltime used = 1.00e+01
zone-cycles/wallsecond = 2.00e+06
"""
ATHENA = """\
Setup complete, entering main loop...
Terminating on cycle limit
time=1.0e+00 cycle=10
cpu time used  = 4.0e+01
zone-cycles/cpu_second = 5.0e+05
omp wtime used = 1.0e+01
zone-cycles/omp_wsecond = 2.0e+06
"""

LOGS = {
    "lammps": lammps(),
    "gromacs": GROMACS,
    "espresso": ESPRESSO,
    "cp2k": CP2K,
    "vasp": VASP,
    "petsc": PETSC,
    "amrex": AMREX,
    "gptl": gptl(),
    "gptl-summary": GPTL_SUMMARY,
    "teuchos": TEUCHOS,
    "teuchos-yaml": TEUCHOS_YAML,
    "teuchos-compact": TEUCHOS_COMPACT,
    "teuchos-stacked": TEUCHOS_STACKED,
    "dealii": dealii(),
    "dealii-spread": DEALII_SPREAD,
    "parthenon": PARTHENON,
    "athena": ATHENA,
}

PATTERNS = """\
# A solver's output
program = wave
start   = Wave {version} starting
setting = {ranks} ranks, {cells} cells
timer   = [timer] {region}: {time}
total   = [timer] all: {time}
figure zones [zones/s] = FOM {value}
failure = diverged
separator = /
"""


def wave(ranks: int = 4, solve: float = 6) -> str:
    return f"""\
Wave 1.10 starting
{ranks} ranks, 1,000,000 cells
[timer] step/solve: {solve / 2} s
[timer] step/solve: {solve * 500} ms
[timer] output: 0:01
[timer] all: {solve + 2}
FOM 1.5D+06
"""
