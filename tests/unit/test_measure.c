#include "base/context.h"
#include "base/files.h"
#include "check.h"
#include "measure/cgroup.h"
#include "measure/launcher.h"
#include "measure/placement.h"
#include "measure/process.h"

/* `files` has a path and a text in turn, up to NULL. */
static tr_cgroup_limits limits_of(const char *const *files)
{
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    for (; *files; files += 2) {
        g_autofree char *path = g_build_filename(root, files[0], NULL),
                        *folder = g_path_get_dirname(path);
        assert_true(tr_make_folder(folder, NULL) && g_file_set_contents(path, files[1], -1, NULL));
    }
    tr_cgroup_limits limits = tr_read_cgroup_limits(root);
    tr_remove_tree(root);
    return limits;
}

// clang-format off
TEST(the_tightest_limit_of_the_groups_above_counts)
{
    tr_cgroup_limits limits = limits_of((const char *[]){
        "proc/self/cgroup", "0::/job/step\n",
        "proc/self/mountinfo", "29 23 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n",
        "sys/fs/cgroup/job/cpu.max", "150000 100000\n",
        "sys/fs/cgroup/job/memory.max", "4000\n",
        "sys/fs/cgroup/job/step/cpu.max", "max 100000\n",
        "sys/fs/cgroup/job/step/memory.max", "3000\n",
        "sys/fs/cgroup/other/cpu.max", "1000 100000\n", NULL});
    assert_near(limits.cpus, 1.5);
    assert_near(limits.memory_bytes, 3000);
}

TEST(a_container_has_its_own_group_at_the_top_of_version_one)
{
    const char *mounts = "1 0 0:1 /docker/1 /c rw - cgroup cgroup rw,cpu,cpuacct\n"
                         "2 0 0:2 /docker/1 /m rw - cgroup cgroup rw,memory\n";
    tr_cgroup_limits limits = limits_of((const char *[]){
        "proc/self/cgroup", "4:memory:/docker/1\n2:cpu,cpuacct:/docker/1\n",
        "proc/self/mountinfo", mounts,
        "c/cpu.cfs_quota_us", "200000\n",
        "c/cpu.cfs_period_us", "50000\n",
        "m/memory.limit_in_bytes", "5000\n", NULL});
    assert_near(limits.cpus, 4);
    assert_near(limits.memory_bytes, 5000);
    assert_true(isinf(limits_of((const char *[]){NULL}).cpus));
}
// clang-format on

/* Two packages of two cores. Core n has the hardware threads n and n + 4. */
static tr_cpus node(void)
{
    tr_cpus cpus = {.count = 8};
    for (int i = 0; i < cpus.count; i++)
        cpus.items[i] = (tr_cpu){i / 2 + 4 * (i % 2), i / 2, i / 4};
    return cpus;
}

static void assert_share(int index, int ranks, int threads, const char *expected)
{
    tr_cpus cpus = node();
    g_autoptr(GString) share = g_string_new(NULL);
    bool fits = tr_cpus_narrow(&cpus, index, ranks, threads);
    for (int i = 0; fits && i < cpus.count; i++)
        g_string_append_printf(share, "%d", cpus.items[i].number);
    assert_string_equal(share->str, expected);
}

TEST(ranks_are_spread_and_take_cores_before_hardware_threads)
{
    assert_share(0, 1, 3, "012");
    assert_share(1, 2, 1, "2");
    assert_share(1, 2, 2, "23");
    assert_share(1, 2, 4, "2637");
    assert_share(0, 1, 5, "04123");
    assert_share(0, 3, 3, "");
}

/* `ranks` has each rank's hardware threads of that node, as digits. */
static void assert_warning(const char *ranks, int threads, double cpu_limit, const char *start)
{
    g_auto(GStrv) masks = g_strsplit(ranks, " ", -1);
    g_autoptr(GArray) reports = g_array_new(false, false, sizeof(tr_rank_report));
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (char **mask = masks; *mask; mask++) {
        tr_rank_report r = {g_get_host_name(), .cpus = g_array_new(false, false, sizeof(tr_cpu))};
        for (const char *digit = *mask; *digit; digit++)
            g_array_append_vals(r.cpus, &(tr_cpu){*digit - '0', (*digit - '0') % 4}, 1);
        g_ptr_array_add(owned, r.cpus);
        g_array_append_val(reports, r);
    }
    g_autoptr(tr_notes) warnings = tr_notes_new();
    tr_warn_of_shared_cores(reports, threads, cpu_limit, warnings);
    assert_int_equal(warnings->len, start != NULL);
    assert_true(!start || g_str_has_prefix(warnings->pdata[0], start));
}

TEST(shared_cores_are_found_at_any_level)
{
    assert_warning("01 23", 2, INFINITY, NULL);
    assert_warning("0123 0123", 2, 4, NULL);
    assert_warning("0 123", 2, INFINITY, "2 threads shared 1 core,");
    assert_warning("01 01 01 23", 1, INFINITY, "3 threads shared 2 cores,");
    assert_warning("04 15", 2, INFINITY, "4 threads shared the hardware threads of 2 cores,");
    assert_warning("01 23", 2, 1.5, "a cgroup gave 4 threads the time of only 1.5 CPUs");
}

static void assert_rank_command(const char *line, int expected)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_autoptr(GArray) starts = tr_find_rank_commands((tr_lookup){.path = "/bin:/usr/bin"}, words);
    assert_int_equal(starts->len > 0 ? (int)g_array_index(starts, guint, 0) : -1, expected);
}

/* `test`, `true` and `env` are programs too. */
TEST(a_launchers_options_are_told_from_its_program)
{
    assert_rank_command("srun -n 2 -p test --exclusive true env", 6);
    assert_rank_command("srun -n2 --export=NONE -l true", 4);
    assert_rank_command("timeout 9 /opt/bin/mpiexec --mca a true --new-option 3 env true", 8);
    assert_rank_command("mpiexec.hydra -genv A=1 -env B test true", 6);
    assert_rank_command("mpirun -wdir far ./app test", 3);
    assert_rank_command("srun --multi-prog ./list", -1);
    assert_rank_command("echo srun true", -1);
    assert_rank_command("./mpirun-all.sh true", -1);
}

typedef struct {
    tr_context *context;
    const char *script, *folder;
    tr_outcome outcome;
} call;

static void *run_script(void *data)
{
    call *c = data;
    tr_context_enter(c->context);
    tr_process process = {(char *[]){"sh", "-c", (char *)c->script, NULL}, .directory = c->folder,
                          .log = "/dev/null", .timeout_s = 60};
    return tr_run_process(&process, &c->outcome, NULL) ? c : NULL;
}

/* The second program waits for the first to have started, and outlives its cancellation. */
TEST(programs_run_in_two_threads_and_one_is_cancelled_alone)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL),
                    *both = g_build_filename(folder, "both", NULL),
                    *go = g_build_filename(folder, "go", NULL);
    g_autoptr(tr_context) first = tr_context_new(), second = tr_context_new();
    call calls[] = {
        {first, ": >first; exec sleep 60", folder},
        {second, "w() { until [ -e $1 ]; do sleep 0.01; done; }; w first; : >both; w go; exit 7",
         folder}};
    GThread *threads[] = {g_thread_new(NULL, run_script, &calls[0]),
                          g_thread_new(NULL, run_script, &calls[1])};
    for (int tries = 0; tries < 6000 && !g_file_test(both, G_FILE_TEST_EXISTS); tries++)
        g_usleep(10000);
    tr_context_cancel(first);
    assert_non_null(g_thread_join(threads[0]));
    assert_true(g_file_set_contents(go, "", 0, NULL));
    assert_non_null(g_thread_join(threads[1]));
    assert_int_equal(calls[0].outcome.ending, TR_ENDED_INTERRUPTED);
    assert_int_equal(calls[1].outcome.ending, TR_ENDED_FAILED);
    assert_int_equal(calls[1].outcome.exit_status, 7);
    tr_remove_tree(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_limit_of_the_groups_above_counts),
        cmocka_unit_test(a_container_has_its_own_group_at_the_top_of_version_one),
        cmocka_unit_test(ranks_are_spread_and_take_cores_before_hardware_threads),
        cmocka_unit_test(shared_cores_are_found_at_any_level),
        cmocka_unit_test(a_launchers_options_are_told_from_its_program),
        cmocka_unit_test(programs_run_in_two_threads_and_one_is_cancelled_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
