/* The roll call never waits. Before MPI_Init each process appends its clock's id to a file. The
 * first to come out of MPI_Init counts them, and publishes its verdict as a symbolic link. Only one
 * such link can be made, so all who were counted act alike. A later job of the run starts a new
 * roll.
 *
 * All this runs inside a wrapped call, so none of its own calls is recorded. */
#include "modules/mpi/clocks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "modules/trace/files.h"

enum { ROUND_TRIPS = 20 };

static struct {
    int number;
    long place; /* from 1; 0 if this process is not on it */
} roll;

static struct {
    mpi_call call;
    mpi_word node;    /* the ranks that share this one's clock */
    mpi_word leaders; /* the first rank of each clock */
    bool is_leader;
} comms;

typedef struct {
    char text[PATH_MAX + 64];
} path;

static path path_of(const char *name, int number)
{
    path p;
    snprintf(p.text, sizeof p.text, "%s/.trace/.%s-%d", probe_folder(), name, number);
    return p;
}

typedef struct {
    bool exists;
    long ranks; /* 0 unless the roll held all the ranks of one job, and no others */
    bool clocks_differ;
} verdict;

static verdict read_verdict(int number)
{
    char text[64] = "", *rest = NULL;
    bool exists = readlink(path_of("verdict", number).text, text, sizeof text - 1) > 0;
    long ranks = strtol(text, &rest, 10);
    return (verdict){exists, ranks, *rest == '!'};
}

void answer_roll_call(void)
{
    int saved = errno;
    for (roll.number = 1; read_verdict(roll.number).exists;)
        roll.number++;
    uint64_t id = trace_clock_id();
    int fd =
        open(path_of("roll", roll.number).text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (fd >= 0 && write(fd, &id, sizeof id) == sizeof id)
        roll.place = lseek(fd, 0, SEEK_CUR) / (long)sizeof id;
    if (fd >= 0)
        close(fd);
    errno = saved;
}

static verdict count_roll(int number)
{
    FILE *file = fopen(path_of("roll", number).text, "re");
    verdict found = {0};
    for (uint64_t id = 0; file && fread(&id, sizeof id, 1, file) == 1 && id != 0; found.ranks++)
        found.clocks_differ |= id != trace_clock_id();
    if (file)
        (void)fclose(file);
    return found;
}

/* Jobs that start together may each have ranks on two rolls, and could then fill one between them.
 * That shows in an earlier roll, which has more entries than its verdict. */
static void judge_roll(long ranks)
{
    verdict found = count_roll(roll.number);
    bool is_full = found.ranks == ranks;
    for (int earlier = 1; is_full && earlier < roll.number; earlier++)
        is_full = count_roll(earlier).ranks == read_verdict(earlier).ranks;
    char text[32];
    snprintf(text, sizeof text, "%ld%s", is_full ? ranks : 0, found.clocks_differ ? "!" : "");
    if (symlink(text, path_of("verdict", roll.number).text) != 0 && errno != EEXIST)
        unlink(path_of("roll", roll.number).text); /* so that no one else finds it full */
}

static bool is_called_up(long ranks)
{
    if (roll.place == 0)
        return false;
    if (!read_verdict(roll.number).exists)
        judge_roll(ranks);
    verdict v = read_verdict(roll.number);
    return v.ranks == ranks && roll.place <= ranks && v.clocks_differ;
}

#define PMPI(name, ...) ((int (*)(__VA_ARGS__))comms.call.library->functions[AT_PMPI_##name])

static void send_words(const uint64_t words[static 2], int leader)
{
    PMPI(Send, const void *, int, mpi_word, int, int, mpi_word)
    (words, 2 * sizeof *words, comms.call.library->abi.byte, leader, 0, comms.leaders);
}

static void receive_words(uint64_t words[static 2], int leader)
{
    const probe_mpi_abi *abi = &comms.call.library->abi;
    PMPI(Recv, void *, int, mpi_word, int, int, mpi_word, mpi_word)
    (words, 2 * sizeof *words, abi->byte, leader, 0, comms.leaders, abi->status_ignore);
}

static void tell_time(int leader)
{
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        uint64_t words[2];
        receive_words(words, leader);
        send_words((uint64_t[]){probe_now_ns(), trace_clock_id()}, leader);
    }
}

/* Rank 0 read its clock at some time during the round trip, so the shortest one tells most. */
static void ask_time(void)
{
    trace_offset best = {.error_ns = UINT64_MAX};
    uint64_t words[2] = {0};
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        uint64_t start_ns = probe_now_ns();
        send_words(words, 0);
        receive_words(words, 0);
        uint64_t half_ns = (probe_now_ns() - start_ns) / 2, middle_ns = start_ns + half_ns;
        if (half_ns < best.error_ns)
            best = (trace_offset){middle_ns, (int64_t)(words[0] - middle_ns), half_ns};
    }
    trace_note_offset(words[1], best);
}

/* The barriers keep ranks that are done early from seeming to wait for the others afterwards. */
static void measure(void)
{
    if (comms.is_leader) {
        int rank = 0, count = (int)group_size(comms.call, comms.leaders);
        comms.call.library->comm_rank(comms.leaders, &rank);
        for (int leader = 1; rank == 0 && leader < count; leader++)
            tell_time(leader);
        if (rank > 0)
            ask_time();
        PMPI(Barrier, mpi_word)(comms.leaders);
    }
    PMPI(Barrier, mpi_word)(comms.node);
}

/* MPI_Finalize first deletes the attributes of MPI_COMM_SELF, the oldest last. So this comes after
 * all that the program's libraries still have to say to each other. */
static int measure_at_end(void)
{
    measure();
    PMPI(Comm_free, mpi_word *)(&comms.node);
    PMPI(Comm_free, mpi_word *)(&comms.leaders);
    return 0;
}

static int copy_nothing(mpi_word comm, int key, void *state, void *value, void *copy, int *copies)
{
    (void)comm, (void)key, (void)state, (void)value, (void)copy;
    return *copies = 0;
}

static mpi_word split_world(int color)
{
    mpi_word made = 0;
    PMPI(Comm_split, mpi_word, int, int, mpi_word *)
    (comms.call.library->abi.comm_world, color, 0, &made);
    return made;
}

void compare_clocks(mpi_call call)
{
    const mpi_library *mpi = call.library;
    int saved = errno, place = 0, key = 0;
    if (is_called_up((long)group_size(call, mpi->abi.comm_world))) {
        comms.call = call;
        comms.node = split_world((int)(trace_clock_id() >> 33));
        mpi->comm_rank(comms.node, &place);
        comms.is_leader = place == 0;
        comms.leaders = split_world(comms.is_leader);
        measure();
        mpi->create_keyval((void *)copy_nothing, (void *)measure_at_end, &key, NULL);
        mpi->set_attribute(mpi->abi.comm_self, key, NULL);
    }
    errno = saved;
}
