#include "measure/load.h"

#include <math.h>
#include <unistd.h>

#include "base/number.h"
#include "data/assess/hardware.h"

/* The first line of /proc/stat. What a hypervisor steals is others' work too. Interrupts are left
 * out, since they may serve the program. */
tr_cpu_times tr_cpu_times_now(void)
{
    enum { USER, NICE, SYSTEM, STOLEN = 7 };
    g_autofree char *text = NULL;
    tr_str rest = tr_str_of(g_file_get_contents("/proc/stat", &text, NULL, NULL) ? text : "");
    tr_cpu_times t = {0};
    double ticks = 0, ticks_per_s = (double)sysconf(_SC_CLK_TCK);
    tr_str_take_word(&rest);
    for (int field = USER; field <= STOLEN && tr_parse_number(tr_str_take_word(&rest), &ticks);
         field++) {
        t.all_s += ticks / ticks_per_s;
        t.working_s += field <= SYSTEM || field == STOLEN ? ticks / ticks_per_s : 0;
    }
    return t;
}

double tr_machine_busy(void)
{
    tr_cpu_times before = tr_cpu_times_now();
    g_usleep(G_USEC_PER_SEC / 4);
    tr_cpu_times after = tr_cpu_times_now();
    return (after.working_s - before.working_s) / (after.all_s - before.all_s);
}

double tr_load_add_run(tr_load_watch *w, tr_cpu_times start, double wall_s, double own_s,
                       bool is_complete)
{
    const double shortest_s = 1;
    tr_cpu_times end = tr_cpu_times_now();
    w->wall_s += wall_s;
    w->all_s += end.all_s - start.all_s;
    w->others_s += end.working_s - start.working_s - own_s;
    if (w->wall_s < shortest_s || w->all_s <= 0)
        return w->busy;
    double busy = fmax(w->others_s / w->all_s, 0);
    /* Ranks that a daemon starts look like others' work, but are gone by now. */
    if (!is_complete && busy > TR_BUSY_LIMIT)
        busy = fmin(busy, tr_machine_busy());
    *w = (tr_load_watch){.busy = busy};
    return busy;
}
