#include "measure/machine.h"

#include <glob.h>
#include <math.h>
#include <sys/utsname.h>
#include <unistd.h>
#if TR_HAVE_HWLOC
#include <hwloc.h>
#endif

#include "base/command.h"
#include "base/tally.h"
#include "measure/cgroup.h"

struct tr_machine {
    GPtrArray *gpus; /* NULL-terminated */
    tr_cgroup_limits limits;
#if TR_HAVE_HWLOC
    hwloc_topology_t topology; /* NULL if it could not be loaded */
    hwloc_bitmap_t allowed;
#endif
};

bool tr_machine_has_hwloc(void)
{
    return TR_HAVE_HWLOC;
}

static GPtrArray *list_gpus(void)
{
    GPtrArray *gpus = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *listed = tr_ask_program(
        (const char *[]){"nvidia-smi", "--query-gpu=name", "--format=csv,noheader", NULL}, NULL);
    g_auto(GStrv) names = g_strsplit(listed ? listed : "", "\n", -1);
    for (char **name = names; *name; name++)
        g_ptr_array_add(gpus, g_strdup(*name));
    glob_t found = {0};
    glob("/sys/class/drm/renderD*/device/product_name", 0, NULL, &found); /* AMD's */
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *name = NULL;
        if (g_file_get_contents(found.gl_pathv[i], &name, NULL, NULL))
            g_ptr_array_add(gpus, g_strstrip(name));
    }
    globfree(&found);
    g_ptr_array_add(gpus, NULL);
    return gpus;
}

#if TR_HAVE_HWLOC

static void load_topology(tr_machine *m)
{
    m->allowed = hwloc_bitmap_alloc();
    if (hwloc_topology_init(&m->topology) != 0)
        m->topology = NULL;
    if (m->topology &&
        (hwloc_topology_set_flags(m->topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) != 0 ||
         hwloc_topology_load(m->topology) != 0 ||
         hwloc_get_cpubind(m->topology, m->allowed, HWLOC_CPUBIND_THREAD) != 0))
        g_clear_pointer(&m->topology, hwloc_topology_destroy);
}

static void free_topology(tr_machine *m)
{
    hwloc_bitmap_free(m->allowed);
    g_clear_pointer(&m->topology, hwloc_topology_destroy);
}

static const char *cpu_of(const tr_machine *m)
{
    hwloc_obj_t package = hwloc_get_obj_by_type(m->topology, HWLOC_OBJ_PACKAGE, 0);
    return hwloc_obj_get_info_by_name(package ? package : hwloc_get_root_obj(m->topology),
                                      "CPUModel");
}

/* The size of the first of a kind of cache, or how many there are of another part. */
static double amount_of(const tr_machine *m, hwloc_obj_type_t type)
{
    hwloc_obj_t first = hwloc_get_obj_by_type(m->topology, type, 0);
    return !first                          ? NAN
           : hwloc_obj_type_is_cache(type) ? (double)first->attr->cache.size
                                           : hwloc_get_nbobjs_by_type(m->topology, type);
}

static void describe_topology(const tr_machine *m, tr_json_writer *w)
{
    static const struct {
        const char *key;
        hwloc_obj_type_t type;
    } PARTS[] = {{"packages", HWLOC_OBJ_PACKAGE}, {"numa_nodes", HWLOC_OBJ_NUMANODE},
                 {"cores", HWLOC_OBJ_CORE},       {"hardware_threads", HWLOC_OBJ_PU},
                 {"l1_bytes", HWLOC_OBJ_L1CACHE}, {"l2_bytes", HWLOC_OBJ_L2CACHE},
                 {"l3_bytes", HWLOC_OBJ_L3CACHE}};
    if (!m->topology)
        return;
    tr_json_put_text(w, "cpu", cpu_of(m));
    tr_json_open_flat(w, "topology", '{');
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++)
        tr_json_put_number(w, PARTS[i].key, amount_of(m, PARTS[i].type));
    tr_json_put_number(
        w, "memory_bytes",
        fmin((double)hwloc_get_root_obj(m->topology)->total_memory, m->limits.memory_bytes));
    tr_json_close(w, '}');
}

static const hwloc_obj_type_t CACHES[TR_CACHE_LEVELS] = {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE,
                                                         HWLOC_OBJ_L3CACHE};

static double cache_bytes_over(const tr_machine *m, hwloc_const_cpuset_t cpus, size_t level)
{
    double bytes = NAN;
    for (hwloc_obj_t cache = NULL; (cache = hwloc_get_next_obj_covering_cpuset_by_type(
                                        m->topology, cpus, CACHES[level], cache));)
        bytes = tr_add_present(bytes, (double)cache->attr->cache.size);
    return bytes;
}

double tr_machine_reachable_cache(const tr_machine *m, size_t level)
{
    return m->topology ? cache_bytes_over(m, m->allowed, level) : NAN;
}

static hwloc_obj_t next_usable_core(const tr_machine *m, hwloc_obj_t before)
{
    return hwloc_get_next_obj_covering_cpuset_by_depth(
        m->topology, m->allowed, hwloc_get_type_or_below_depth(m->topology, HWLOC_OBJ_CORE),
        before);
}

static void take_topology(const tr_machine *m, tr_hardware *h)
{
    if (!m->topology)
        return;
    hwloc_obj_t root = hwloc_get_root_obj(m->topology);
    h->cpu = g_intern_string(cpu_of(m));
    h->packages = amount_of(m, HWLOC_OBJ_PACKAGE);
    h->numa_nodes = amount_of(m, HWLOC_OBJ_NUMANODE);
    h->hardware_threads = amount_of(m, HWLOC_OBJ_PU);
    h->cores = fmin(amount_of(m, HWLOC_OBJ_CORE), h->hardware_threads);
    h->usable_cores = 0;
    for (hwloc_obj_t core = NULL; (core = next_usable_core(m, core));)
        h->usable_cores++;
    for (size_t level = 0; level < TR_CACHE_LEVELS; level++) {
        h->cache_bytes[level] = amount_of(m, CACHES[level]);
        h->all_caches_bytes = fmax(h->all_caches_bytes, cache_bytes_over(m, root->cpuset, level));
    }
}

void tr_machine_pin_to(const tr_machine *m, int index)
{
    hwloc_obj_t core = m->topology ? next_usable_core(m, NULL) : NULL;
    for (; core && index > 0; index--)
        core = next_usable_core(m, core);
    if (!core)
        return;
    hwloc_bitmap_t own = hwloc_bitmap_alloc();
    hwloc_bitmap_and(own, m->allowed, core->cpuset);
    hwloc_bitmap_singlify(own);
    hwloc_set_cpubind(m->topology, own, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(own);
}

#else

static void load_topology(tr_machine *m G_GNUC_UNUSED)
{
}
static void free_topology(tr_machine *m G_GNUC_UNUSED)
{
}
static void describe_topology(const tr_machine *m G_GNUC_UNUSED, tr_json_writer *w G_GNUC_UNUSED)
{
}
static void take_topology(const tr_machine *m G_GNUC_UNUSED, tr_hardware *h G_GNUC_UNUSED)
{
}
void tr_machine_pin_to(const tr_machine *m G_GNUC_UNUSED, int index G_GNUC_UNUSED)
{
}
double tr_machine_reachable_cache(const tr_machine *m G_GNUC_UNUSED, size_t level G_GNUC_UNUSED)
{
    return NAN;
}

#endif

tr_machine *tr_machine_new(void)
{
    tr_machine *m = g_new0(tr_machine, 1);
    m->gpus = list_gpus();
    m->limits = tr_read_cgroup_limits("/");
    load_topology(m);
    return m;
}

void tr_machine_free(tr_machine *m)
{
    free_topology(m);
    g_ptr_array_unref(m->gpus);
    g_free(m);
}

void tr_machine_describe(const tr_machine *m, tr_json_writer *w)
{
    struct utsname system = {0};
    uname(&system);
    g_autofree char *os = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    tr_json_put_text(w, "host", g_get_host_name());
    tr_json_put_text(w, "os", os);
    tr_json_put_text(w, "kernel", system.release);
    tr_json_put_text(w, "architecture", system.machine);
    tr_json_put_texts(w, "gpu_models", (const char *const *)m->gpus->pdata);
    describe_topology(m, w);
}

tr_hardware tr_machine_hardware(const tr_machine *m)
{
    g_autofree char *gpus = g_strjoinv(", ", (char **)m->gpus->pdata);
    tr_hardware h = tr_hardware_unknown();
    h.host = g_intern_string(g_get_host_name());
    h.gpus = *gpus ? g_intern_string(gpus) : NULL;
    h.cores = h.usable_cores = g_get_num_processors();
    h.memory_bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    take_topology(m, &h);
    h.usable_cores = fmin(h.usable_cores, fmax(floor(m->limits.cpus), 1));
    h.memory_bytes = fmin(h.memory_bytes, m->limits.memory_bytes);
    return h;
}

double tr_machine_cpu_limit(const tr_machine *m)
{
    return m->limits.cpus;
}
