/* The events that an OTF2 archive could hold, four bytes each, played without libotf2. */
#include "data/trace/player.h"
#include "views.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { RANKS = 3, TRACKS = 4, EVENT_BYTES = 4 };

static const char *const NAMES[] = {"work", "MPI_Wait", "MPI_Test", "MPI_Init", "MPI_Finalize"};

static bool play(void *reader, const tr_track_info *track, tr_player *player,
                 GError **error G_GNUC_UNUSED)
{
    const tr_str *input = reader;
    tr_ticks time = 0;
    for (size_t at = 0; at + EVENT_BYTES <= input->size; at += EVENT_BYTES) {
        const uint8_t *b = (const uint8_t *)input->at + at;
        if (b[0] % TRACKS != track->key)
            continue;
        time = b[1] < 250 ? time + b[1] - 4
                          : (tr_ticks)(b[1] - 253) * ((tr_ticks)1 << 2 * (b[3] % 31));
        uint32_t kind = b[0] / TRACKS % 12, region = b[2] % G_N_ELEMENTS(NAMES);
        if (kind <= TR_COMM_COLLECTIVE)
            tr_play_comm(player,
                         &(tr_comm_event){
                             (tr_comm_kind)kind, time, b[2] % 4 < RANKS ? b[2] % 4 : TR_NO_RANK,
                             .communicator = b[2] >> 7, .bytes = b[2] & 4, .has_request = b[3] & 1,
                             .request = b[3] >> 6, .pattern = (tr_collective_pattern)(b[3] % 6),
                             .members = 2 + (b[2] >> 7), .place = track->rank});
        else if (kind == 6)
            tr_play_recording(player, time, b[2] & 1);
        else
            (kind < 10 ? tr_play_enter : tr_play_leave)(player, time, region);
    }
    return true;
}

static void keep(void *reader G_GNUC_UNUSED)
{
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tr_str input = {(const char *)data, size};
    g_autoptr(tr_trace) trace = tr_trace_new("events", "events", false);
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        tr_trace_add_region(trace, NAMES[i], TR_REGION_WORK);
    for (uint64_t t = 0; t < TRACKS; t++)
        tr_trace_add_track(trace, (int64_t)MIN(t, RANKS - 1), (tr_track_info){.key = t});
    trace->has_messages = true;
    trace->clocks = (tr_clock_origin)(size % 3);
    trace->reader = &input;
    trace->play = play;
    trace->close = keep;
    fuzz_views(trace, size % 2);
    return 0;
}
