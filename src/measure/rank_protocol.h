/* What treering and treering-rank, which it puts in front of each rank, tell each other.
 *
 * The settings are lines of "KEY TEXT". In a text, \n stands for a line break and \\ for \.
 *
 *     reports FOLDER       where to report
 *     path FOLDERS         the caller's PATH, in which the program is looked up first
 *     step ID              the Slurm step that the caller is in, which has not started the rank
 *     bind THREADS         give the rank this many cores
 *     set NAME=VALUE
 *     default NAME=VALUE   for a variable that the rank does not have
 *
 * Each process appends its report to the file FOLDER/HOST, in one line:
 *
 *     PID LAUNCHER RANK SIZE HAS_PMI THREADS CPU:CORE CPU:CORE ...
 *
 * LAUNCHER is a tr_rank_launcher. RANK, SIZE and THREADS are -1 if they are unknown. */
#pragma once

#define TR_RANK_PROGRAM "treering-rank"

/* Both hold the settings. Open MPI passes variables on if they start with OMPI_, and srun always
 * does if they start with SLURM_. A file, named by the option, serves every other launcher. */
#define TR_RANK_OMPI_VARIABLE "OMPI_TREERING_RANK"
#define TR_RANK_SLURM_VARIABLE "SLURM_TREERING_RANK"
#define TR_RANK_FILE_OPTION "--settings="

/** How the line starts that a rank prints if it cannot report. */
#define TR_RANK_CANNOT_REPORT TR_RANK_PROGRAM ": cannot report"

/** If the user has set one of these, the threads are placed as it says. */
static const char *const TR_PLACING_VARIABLES[] = {"OMP_PLACES", "OMP_PROC_BIND", "KMP_AFFINITY",
                                                   "GOMP_CPU_AFFINITY", NULL};

/** What has started a process, by its variables. */
typedef enum {
    TR_STARTED_BY_NOTHING_KNOWN,
    TR_STARTED_BY_OPEN_MPI,
    TR_STARTED_BY_HYDRA,
    TR_STARTED_BY_SRUN,
    TR_STARTED_BY_OTHER,
} tr_rank_launcher;
