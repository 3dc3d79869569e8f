/* The GPU's score: weighted operations per second of a run without the profiler, over the data
 * sheet's peak in single precision. Utilisation is only the time in which some kernel ran, so it is
 * shown, but never scored. */
#include "analysis/assess/verdict.h"

static const tr_topic TOPIC = TR_TOPIC_GPU;

static const char TRACE_COMMAND[] =
    "nsys profile --export sqlite -o trace PROGRAM && treering trace flat trace.sqlite";

static void explain_gap(const tr_evidence *e, tr_verdict *v)
{
    if (e->gpu.operations > 0) {
        bool has_time = e->gpu.seconds > 0;
        v->finding = g_strdup(has_time ? "The GPU's peak is not known."
                                       : "The time of a run without the profiler is not known.");
        v->advice = g_strdup_printf(
            "Give %s%s%s.", has_time ? "" : "that time with --run-time",
            !has_time && isnan(e->gpu.peak_flops) ? ", and " : "",
            isnan(e->gpu.peak_flops) ? "the data sheet's peak in single precision with --gpu-gflops"
                                     : "");
        return;
    }
    if (e->gpu.operations == 0) {
        v->finding =
            g_strdup("The kernels use none of the nine instructions that the method counts.");
        tr_advise(v, e, TOPIC, "Trace the run to find the longest kernels.", TRACE_COMMAND);
        return;
    }
    v->finding =
        e->gpu.utilisation >= 0
            ? g_strdup_printf("A GPU was busy %s of the time, but its operations were not counted.",
                              tr_quantity_text(e->gpu.utilisation, "%").text)
            : tr_explain_missing(e, TOPIC, "No GPU was measured");
    tr_advise(v, e, TOPIC,
              "If the program uses an NVIDIA GPU, count its operations with Nsight Compute. Then "
              "name ncu.csv among the inputs, with --gpu-gflops and --run-time.",
              "ncu --csv --log-file ncu.csv --metrics "
              "'regex:sm__sass_thread_inst_executed_op_[dfh](add|mul|fma)_pred_on.sum$' PROGRAM");
}

void tr_judge_gpu(const tr_evidence *e, tr_verdict *v)
{
    double rate = e->gpu.operations / e->gpu.seconds, devices = fmax(e->gpu.devices, 1),
           score = rate / (devices * e->gpu.peak_flops);
    const tr_fact facts[] = {
        {"operations", "Weighted operations", "FLOP", e->gpu.operations},
        {"seconds", "Run time", "s", isnan(rate) ? NAN : e->gpu.seconds},
        {"flops", "Weighted rate", "FLOP/s", rate},
        {"devices", "GPUs", "", e->gpu.devices},
        {"peak_flops", "Peak of one", "FLOP/s", e->gpu.peak_flops},
        {"utilisation", "Time with a kernel running", "%", e->gpu.utilisation},
        {"used_bytes", "Most memory in use", "B", e->gpu.used_bytes},
        {"memory_bytes", "Memory of the GPU", "B", e->gpu.memory_bytes},
    };
    tr_add_facts(v, facts, G_N_ELEMENTS(facts));
    if (!(score > 0 && isfinite(score))) {
        explain_gap(e, v);
        return;
    }
    tr_rate(v, e, score);
    v->finding =
        g_strdup_printf("%s, weighted by precision, which is %s of the peak.",
                        tr_quantity_text(rate, "FLOP/s").text, tr_quantity_text(score, "%").text);
    if (score > 1)
        tr_note(v->warnings, "no GPU passes its peak; --gpu-gflops is the one in single precision");
    tr_advise(v, e, TOPIC,
              e->gpu.utilisation < e->green
                  ? "The GPU is often idle. Trace the run, and look at the copies and the host's "
                    "work between the kernels."
                  : "Trace the run to find the longest kernels, and the gaps between them.",
              TRACE_COMMAND);
}
