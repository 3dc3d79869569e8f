/* Takes the input for a campaign, which is planned and not run, and for an input deck. */
#include "measure/campaign.h"

#include <sys/mman.h>
#include <unistd.h>

#include "measure/deck.h"
#include "measure/plan.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("campaign", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_assert(write(file, data, size) == (ssize_t)size);
    g_autoptr(GPtrArray) benchmarks = tr_read_campaign(path, NULL);
    G_GNUC_UNUSED g_autoptr(GPtrArray) cases = benchmarks ? tr_plan(benchmarks, NULL) : NULL;
    g_autoptr(GArray) settings = tr_pairs_new();
    tr_read_deck(path, settings, NULL);
    close(file);
    return 0;
}
